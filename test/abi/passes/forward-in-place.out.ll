define ptx_kernel void @chain(ptr addrspace(101) byval([64 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i) #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(101) %s, i32 %i
  %1 = load volatile i32, ptr addrspace(101) %0, align 2
  store i32 %1, ptr addrspace(1) %out, align 4
  ret void
}

define ptx_kernel void @selected(ptr addrspace(101) byval([64 x i8]) align 4 %s, ptr addrspace(1) %out, i1 %c) #0 {
entry:
  %copy = alloca [64 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %s, i64 64, i1 false)
  %0 = getelementptr [4 x i8], ptr addrspace(5) %copy, i32 1
  %1 = select i1 %c, ptr addrspace(5) %copy, ptr addrspace(5) %0
  %2 = load i32, ptr addrspace(5) %1, align 4
  store i32 %2, ptr addrspace(1) %out, align 4
  ret void
}
