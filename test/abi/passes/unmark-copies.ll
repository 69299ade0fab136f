; passes: unmark-copies

define void @f(ptr %from) {
  %copy = alloca [16 x i8], addrspace(5)
  %other = alloca [16 x i8], addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) %copy, i8 undef, i64 16, i1 false)
  call void @llvm.memset.p5.i64(ptr addrspace(5) %other, i8 undef, i64 16, i1 false)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) %copy, ptr %from, i64 16, i1 false)
  ret void
}
