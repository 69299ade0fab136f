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
  %0 = phi i32 [ 0, %entry ], [ %25, %memcpy ]
  %1 = getelementptr i8, ptr addrspace(5) %copy, i32 %0
  %2 = getelementptr i8, ptr addrspace(101) %from, i32 %0
  %3 = load i32, ptr addrspace(101) %2, align 4
  %4 = getelementptr i8, ptr addrspace(101) %2, i32 4
  %5 = load i32, ptr addrspace(101) %4, align 4
  %6 = getelementptr i8, ptr addrspace(101) %2, i32 8
  %7 = load i32, ptr addrspace(101) %6, align 4
  %8 = getelementptr i8, ptr addrspace(101) %2, i32 12
  %9 = load i32, ptr addrspace(101) %8, align 4
  %10 = getelementptr i8, ptr addrspace(101) %2, i32 16
  %11 = load i32, ptr addrspace(101) %10, align 4
  %12 = getelementptr i8, ptr addrspace(101) %2, i32 20
  %13 = load i32, ptr addrspace(101) %12, align 4
  %14 = getelementptr i8, ptr addrspace(101) %2, i32 24
  %15 = load i32, ptr addrspace(101) %14, align 4
  %16 = getelementptr i8, ptr addrspace(101) %2, i32 28
  %17 = load i32, ptr addrspace(101) %16, align 4
  store i32 %3, ptr addrspace(5) %1, align 4
  %18 = getelementptr i8, ptr addrspace(5) %1, i32 4
  store i32 %5, ptr addrspace(5) %18, align 4
  %19 = getelementptr i8, ptr addrspace(5) %1, i32 8
  store i32 %7, ptr addrspace(5) %19, align 4
  %20 = getelementptr i8, ptr addrspace(5) %1, i32 12
  store i32 %9, ptr addrspace(5) %20, align 4
  %21 = getelementptr i8, ptr addrspace(5) %1, i32 16
  store i32 %11, ptr addrspace(5) %21, align 4
  %22 = getelementptr i8, ptr addrspace(5) %1, i32 20
  store i32 %13, ptr addrspace(5) %22, align 4
  %23 = getelementptr i8, ptr addrspace(5) %1, i32 24
  store i32 %15, ptr addrspace(5) %23, align 4
  %24 = getelementptr i8, ptr addrspace(5) %1, i32 28
  store i32 %17, ptr addrspace(5) %24, align 4
  %25 = add nsw i32 %0, 32
  %26 = icmp ult i32 %25, 384
  br i1 %26, label %memcpy, label %memcpy.done

memcpy.done:
  %27 = getelementptr i8, ptr addrspace(101) %from, i32 384
  %28 = load i32, ptr addrspace(101) %27, align 8
  %29 = getelementptr i8, ptr addrspace(101) %from, i32 388
  %30 = load i32, ptr addrspace(101) %29, align 4
  %31 = getelementptr i8, ptr addrspace(101) %from, i32 392
  %32 = load i32, ptr addrspace(101) %31, align 8
  %33 = getelementptr i8, ptr addrspace(101) %from, i32 396
  %34 = load i32, ptr addrspace(101) %33, align 4
  %35 = getelementptr i8, ptr addrspace(101) %from, i32 400
  %36 = load i16, ptr addrspace(101) %35, align 8
  %37 = getelementptr i8, ptr addrspace(5) %copy, i32 384
  store i32 %28, ptr addrspace(5) %37, align 4
  %38 = getelementptr i8, ptr addrspace(5) %copy, i32 388
  store i32 %30, ptr addrspace(5) %38, align 4
  %39 = getelementptr i8, ptr addrspace(5) %copy, i32 392
  store i32 %32, ptr addrspace(5) %39, align 4
  %40 = getelementptr i8, ptr addrspace(5) %copy, i32 396
  store i32 %34, ptr addrspace(5) %40, align 4
  %41 = getelementptr i8, ptr addrspace(5) %copy, i32 400
  store i16 %36, ptr addrspace(5) %41, align 4
  br label %next

next:
  %42 = phi i32 [ 1, %memcpy.done ]
  ret i32 %42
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
