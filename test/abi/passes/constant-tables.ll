; passes: constant-tables, forward-copies, infer-spaces
define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %i) {
  %table = alloca [8 x i16], align 2, addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 2 %table, i8 0, i64 16, i1 false)
  store i16 7, ptr addrspace(5) %table
  %third = getelementptr i16, ptr addrspace(5) %table, i32 2
  store i16 -2, ptr addrspace(5) %third
  %element = getelementptr i16, ptr addrspace(5) %table, i32 %i
  %x = load i16, ptr addrspace(5) %element
  store i16 %x, ptr addrspace(1) %out
  ret void
}

define i32 @marked_as_unwritten_first(i32 %i) {
entry:
  %table = alloca [8 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %table)
  call void @llvm.memset.p5.i64(ptr addrspace(5) %table, i8 1, i64 32, i1 false)
  %element = getelementptr i32, ptr addrspace(5) %table, i32 %i
  %value = load i32, ptr addrspace(5) %element
  ret i32 %value
}
