define ptx_kernel void @marked(ptr addrspace(101) byval([68 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i) #0 {
entry:
  %copy = alloca [64 x i8], align 4, addrspace(5)
  %0 = load i32, ptr addrspace(101) %s, align 4
  %1 = getelementptr i8, ptr addrspace(101) %s, i32 4
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %1, i64 64, i1 false)
  %2 = getelementptr i8, ptr addrspace(5) %copy, i32 0, !hiplet.extent !{i64 64}
  %3 = getelementptr [4 x i8], ptr addrspace(5) %2, i32 %i
  %4 = load i32, ptr addrspace(5) %3, align 4
  store i32 %4, ptr addrspace(1) %out, align 4
  ret void
}

define ptx_kernel void @unmarked(ptr addrspace(101) byval([68 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i) #0 {
entry:
  %copy = alloca [68 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %s, i64 68, i1 false)
  store i32 %i, ptr addrspace(5) %copy, align 4
  %0 = getelementptr i8, ptr addrspace(5) %copy, i32 4
  %1 = getelementptr [4 x i8], ptr addrspace(5) %0, i32 %i
  %2 = load i32, ptr addrspace(5) %1, align 4
  store i32 %2, ptr addrspace(1) %out, align 4
  ret void
}
