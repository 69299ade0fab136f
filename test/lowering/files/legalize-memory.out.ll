define internal void @misaligned(ptr %p) #0 {
entry:
  %0 = load i16, ptr %p, align 2
  %1 = getelementptr i8, ptr %p, i32 2
  %2 = load i16, ptr %1, align 2
  %3 = zext i16 %0 to i32
  %4 = zext i16 %2 to i32
  %5 = shl i32 %4, 16
  %6 = or i32 %3, %5
  %7 = bitcast i32 %6 to float
  %8 = ptrtoint ptr %p to i64
  %9 = trunc i64 %8 to i32
  store volatile i32 %9, ptr %p, align 4
  %10 = ptrtoint ptr %p to i64
  %11 = lshr i64 %10, 32
  %12 = trunc i64 %11 to i32
  %13 = getelementptr i8, ptr %p, i32 4
  store volatile i32 %12, ptr %13, align 4
  ret void
}

define internal void @composites(ptr %from, ptr %to) #0 {
entry:
  %0 = load i8, ptr %from, align 8
  %1 = trunc i8 %0 to i1
  %2 = getelementptr i8, ptr %from, i32 8
  %3 = load <2 x float>, ptr %2, align 8
  %4 = insertvalue { i1, <2 x float> } undef, i1 %1, 0
  %5 = insertvalue { i1, <2 x float> } %4, <2 x float> %3, 1
  %6 = extractvalue { i1, <2 x float> } %5, 0
  %7 = zext i1 %6 to i8
  store i8 %7, ptr %to, align 4
  %8 = extractvalue { i1, <2 x float> } %5, 1
  %9 = extractelement <2 x float> %8, i32 0
  %10 = extractelement <2 x float> %8, i32 1
  %11 = getelementptr i8, ptr %to, i32 8
  store float %9, ptr %11, align 4
  %12 = getelementptr i8, ptr %to, i32 12
  store float %10, ptr %12, align 4
  %13 = load i16, ptr %from, align 8
  %14 = getelementptr i8, ptr %from, i32 2
  %15 = load i16, ptr %14, align 2
  %16 = getelementptr i8, ptr %from, i32 4
  %17 = load i16, ptr %16, align 4
  %18 = insertelement <3 x i16> undef, i16 %13, i32 0
  %19 = insertelement <3 x i16> %18, i16 %15, i32 1
  %20 = insertelement <3 x i16> %19, i16 %17, i32 2
  ret void
}

define internal i32 @private_atomics(ptr addrspace(5) %p, i32 %n) #0 {
entry:
  %0 = load i32, ptr addrspace(5) %p, align 4
  %1 = sub i32 %0, 1
  %2 = icmp uge i32 %1, %n
  %3 = select i1 %2, i32 %n, i32 %1
  store i32 %3, ptr addrspace(5) %p, align 4
  %4 = load i32, ptr addrspace(5) %p, align 4
  %5 = icmp sgt i32 %4, %0
  %6 = select i1 %5, i32 %4, i32 %0
  store i32 %6, ptr addrspace(5) %p, align 4
  %7 = load i32, ptr addrspace(5) %p, align 4
  %8 = icmp eq i32 %7, %4
  %9 = select i1 %8, i32 0, i32 %7
  store i32 %9, ptr addrspace(5) %p, align 4
  ret i32 %7
}
