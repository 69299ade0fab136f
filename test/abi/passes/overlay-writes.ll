; passes: overlay-writes
define ptx_kernel void @kernel(ptr byval([64 x i8]) align 4 "nvvm.grid_constant" %table, i32 %i, i32 %j, ptr addrspace(1) %out) {
  %source = addrspacecast ptr %table to ptr addrspace(101)
  %copy = alloca [64 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %source, i64 64, i1 false)
  %written = getelementptr i32, ptr addrspace(5) %copy, i32 %i
  store i32 7, ptr addrspace(5) %written
  %read = getelementptr i32, ptr addrspace(5) %copy, i32 %j
  %x = load i32, ptr addrspace(5) %read
  store i32 %x, ptr addrspace(1) %out
  ret void
}

declare void @llvm.memcpy.p5.p101.i64(ptr addrspace(5), ptr addrspace(101), i64, i1)
