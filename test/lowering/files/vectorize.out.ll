define internal void @in_place(ptr addrspace(1) %p) #0 {
entry:
  %0 = load <2 x float>, ptr addrspace(1) %p, align 8
  %1 = extractelement <2 x float> %0, i32 0
  %2 = extractelement <2 x float> %0, i32 1
  %3 = fadd float %1, 1.0
  %4 = fadd float %2, 1.0
  %5 = insertelement <2 x float> undef, float %3, i32 0
  %6 = insertelement <2 x float> %5, float %4, i32 1
  store <2 x float> %6, ptr addrspace(1) %p, align 8
  ret void
}

define internal void @mixed(ptr %p, i8 %a, i16 %b, float %c) #0 {
entry:
  %0 = zext i8 %a to i32
  %1 = zext i8 0 to i32
  %2 = shl i32 %1, 8
  %3 = zext i16 %b to i32
  %4 = shl i32 %3, 16
  %5 = or i32 %0, %2
  %6 = or i32 %5, %4
  %7 = bitcast float %c to i32
  %8 = insertelement <2 x i32> undef, i32 %6, i32 0
  %9 = insertelement <2 x i32> %8, i32 %7, i32 1
  store <2 x i32> %9, ptr %p, align 8
  ret void
}

define internal void @gap(ptr addrspace(1) %from, ptr addrspace(3) %to) #0 {
entry:
  %0 = getelementptr i8, ptr addrspace(3) %to, i32 8
  %1 = load <4 x i32>, ptr addrspace(1) %from, align 16
  %2 = extractelement <4 x i32> %1, i32 0
  %3 = extractelement <4 x i32> %1, i32 1
  %4 = extractelement <4 x i32> %1, i32 2
  %5 = insertelement <2 x i32> undef, i32 %2, i32 0
  %6 = insertelement <2 x i32> %5, i32 %3, i32 1
  store <2 x i32> %6, ptr addrspace(3) %to, align 8
  store i32 %4, ptr addrspace(3) %0, align 8
  ret void
}
