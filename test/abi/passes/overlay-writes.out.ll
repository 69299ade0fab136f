define ptx_kernel void @kernel(ptr addrspace(101) byval([64 x i8]) align 4 %table, i32 %i, i32 %j, ptr addrspace(1) %out) #0 {
entry:
  %copy = alloca [4 x i8], align 4, addrspace(5)
  %copy.1 = alloca [4 x i8], align 4, addrspace(5)
  %copy.2 = alloca [64 x i8], align 4, addrspace(5)
  store i32 -1, ptr addrspace(5) %copy, align 4
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy.2, ptr addrspace(101) align 4 %table, i64 64, i1 false)
  store i32 -1, ptr addrspace(5) %copy, align 4
  %0 = getelementptr [4 x i8], ptr addrspace(5) %copy.2, i32 %i
  %1 = getelementptr i8, ptr addrspace(5) %copy.2, i32 0, !hiplet.extent !{i64 64}
  %2 = addrspacecast ptr addrspace(5) %0 to ptr, !hiplet.nonnull !{}
  %3 = ptrtoint ptr %2 to i64
  %4 = addrspacecast ptr addrspace(5) %1 to ptr, !hiplet.nonnull !{}
  %5 = ptrtoint ptr %4 to i64
  %6 = sub i64 %3, %5
  %7 = trunc i64 %6 to i32
  store i32 %7, ptr addrspace(5) %copy, align 4
  store i32 7, ptr addrspace(5) %copy.1, align 4
  %8 = getelementptr [4 x i8], ptr addrspace(5) %copy.2, i32 %j
  %9 = getelementptr i8, ptr addrspace(5) %copy.2, i32 0, !hiplet.extent !{i64 64}
  %10 = addrspacecast ptr addrspace(5) %8 to ptr, !hiplet.nonnull !{}
  %11 = ptrtoint ptr %10 to i64
  %12 = addrspacecast ptr addrspace(5) %9 to ptr, !hiplet.nonnull !{}
  %13 = ptrtoint ptr %12 to i64
  %14 = sub i64 %11, %13
  %15 = trunc i64 %14 to i32
  %16 = load i32, ptr addrspace(5) %8, align 4
  %17 = load i32, ptr addrspace(5) %copy.1, align 4
  %18 = load i32, ptr addrspace(5) %copy, align 4
  %19 = icmp eq i32 %15, %18
  %20 = select i1 %19, i32 %17, i32 %16
  store i32 %20, ptr addrspace(1) %out, align 4
  ret void
}
