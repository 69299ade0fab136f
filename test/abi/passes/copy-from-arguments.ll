; passes: copy-from-arguments
define ptx_kernel void @kernel(ptr byval([64 x i8]) align 4 "nvvm.grid_constant" %table, i32 %i, ptr addrspace(1) %before, ptr addrspace(1) %after) {
  %source = addrspacecast ptr %table to ptr addrspace(101)
  %copy = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 16 %copy, ptr addrspace(101) align 4 %source, i64 64, i1 false)
  %half = getelementptr i8, ptr addrspace(5) %copy, i32 32
  call void @llvm.memcpy.p1.p5.i64(ptr addrspace(1) align 4 %before, ptr addrspace(5) align 16 %half, i64 32, i1 false)
  %written = getelementptr i32, ptr addrspace(5) %copy, i32 %i
  store i32 7, ptr addrspace(5) %written
  call void @llvm.memcpy.p1.p5.i64(ptr addrspace(1) align 4 %after, ptr addrspace(5) align 16 %half, i64 32, i1 false)
  ret void
}

declare void @llvm.memcpy.p5.p101.i64(ptr addrspace(5), ptr addrspace(101), i64, i1)
declare void @llvm.memcpy.p1.p5.i64(ptr addrspace(1), ptr addrspace(5), i64, i1)
