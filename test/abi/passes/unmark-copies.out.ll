define internal void @f(ptr %from) #0 {
entry:
  %copy = alloca [16 x i8], align 1, addrspace(5)
  %other = alloca [16 x i8], align 1, addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 1 %other, i8 undef, i64 16, i1 false)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 1 %copy, ptr align 1 %from, i64 16, i1 false)
  ret void
}
