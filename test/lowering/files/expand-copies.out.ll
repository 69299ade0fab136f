define internal void @short(ptr addrspace(1) %to, ptr addrspace(3) %from) #0 {
entry:
  %0 = load <4 x i32>, ptr addrspace(3) %from, align 16
  %1 = getelementptr i8, ptr addrspace(3) %from, i32 16
  %2 = load <2 x i32>, ptr addrspace(3) %1, align 16
  %3 = getelementptr i8, ptr addrspace(3) %from, i32 24
  %4 = load i16, ptr addrspace(3) %3, align 8
  %5 = getelementptr i8, ptr addrspace(3) %from, i32 26
  %6 = load i8, ptr addrspace(3) %5, align 2
  store <4 x i32> %0, ptr addrspace(1) %to, align 16
  %7 = getelementptr i8, ptr addrspace(1) %to, i32 16
  store <2 x i32> %2, ptr addrspace(1) %7, align 16
  %8 = getelementptr i8, ptr addrspace(1) %to, i32 24
  store i16 %4, ptr addrspace(1) %8, align 8
  %9 = getelementptr i8, ptr addrspace(1) %to, i32 26
  store i8 %6, ptr addrspace(1) %9, align 2
  %10 = insertelement <2 x i32> undef, i32 -1414812757, i32 0
  %11 = insertelement <2 x i32> %10, i32 -1414812757, i32 1
  store volatile <2 x i32> %11, ptr addrspace(1) %to, align 8
  %12 = getelementptr i8, ptr addrspace(1) %to, i32 8
  store volatile i16 -21589, ptr addrspace(1) %12, align 8
  ret void
}

define internal i32 @long(ptr addrspace(101) %from) #0 {
entry:
  %late = alloca [4 x i8], align 4, addrspace(5)
  %copy = alloca [402 x i8], align 4, addrspace(5)
  br label %memcpy

memcpy:
  %0 = phi i32 [ 0, %entry ], [ %4, %memcpy ]
  %1 = getelementptr i8, ptr addrspace(101) %from, i32 %0
  %2 = load i32, ptr addrspace(101) %1, align 4
  %3 = getelementptr i8, ptr addrspace(5) %copy, i32 %0
  store i32 %2, ptr addrspace(5) %3, align 4
  %4 = add nsw i32 %0, 4
  %5 = icmp ult i32 %4, 400
  br i1 %5, label %memcpy, label %memcpy.done

memcpy.done:
  %6 = getelementptr i8, ptr addrspace(101) %from, i32 400
  %7 = load i16, ptr addrspace(101) %6, align 8
  %8 = getelementptr i8, ptr addrspace(5) %copy, i32 400
  store i16 %7, ptr addrspace(5) %8, align 4
  br label %next

next:
  %9 = phi i32 [ 1, %memcpy.done ]
  ret i32 %9
}

define internal void @variable(ptr %to, i8 %byte, i64 %length) #0 {
entry:
  %0 = and i64 %length, -4
  %1 = zext i8 %byte to i32
  %2 = mul i32 %1, 16843009
  %3 = icmp ult i64 0, %0
  br i1 %3, label %memset, label %memset.done

memset:
  %4 = phi i64 [ 0, %entry ], [ %6, %memset ]
  %5 = getelementptr i8, ptr %to, i64 %4
  store i32 %2, ptr %5, align 4
  %6 = add nsw i64 %4, 4
  %7 = icmp ult i64 %6, %0
  br i1 %7, label %memset, label %memset.done

memset.done:
  %8 = icmp ult i64 %0, %length
  br i1 %8, label %memset.1, label %memset.done.1

memset.1:
  %9 = phi i64 [ %0, %memset.done ], [ %11, %memset.1 ]
  %10 = getelementptr i8, ptr %to, i64 %9
  store i8 %byte, ptr %10, align 1
  %11 = add nsw i64 %9, 1
  %12 = icmp ult i64 %11, %length
  br i1 %12, label %memset.1, label %memset.done.1

memset.done.1:
  ret void
}
