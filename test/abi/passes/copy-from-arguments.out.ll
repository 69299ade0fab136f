define ptx_kernel void @kernel(ptr addrspace(101) byval([64 x i8]) align 4 %table, i32 %i, ptr addrspace(1) %before, ptr addrspace(1) %after) #0 {
entry:
  %copy = alloca [64 x i8], align 16, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 16 %copy, ptr addrspace(101) align 4 %table, i64 64, i1 false)
  %0 = getelementptr i8, ptr addrspace(5) %copy, i32 32
  %1 = getelementptr i8, ptr addrspace(101) %table, i32 32
  call void @llvm.memcpy.p1.p101.i64(ptr addrspace(1) align 4 %before, ptr addrspace(101) align 4 %1, i64 32, i1 false)
  %2 = getelementptr [4 x i8], ptr addrspace(5) %copy, i32 %i
  store i32 7, ptr addrspace(5) %2, align 4
  call void @llvm.memcpy.p1.p5.i64(ptr addrspace(1) align 4 %after, ptr addrspace(5) align 16 %0, i64 32, i1 false)
  ret void
}
