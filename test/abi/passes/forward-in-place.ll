; In place, a chain of offsets and a load is read from the argument with its flags. A select makes the copy stay.
; passes: forward-copies, infer-spaces
; options: structArgs=in-place
define ptx_kernel void @chain(ptr addrspace(101) byval([64 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i) {
  %copy = alloca [64 x i8], align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %copy)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %s, i64 64, i1 false)
  %element = getelementptr i32, ptr addrspace(5) %copy, i32 %i
  %x = load volatile i32, ptr addrspace(5) %element, align 2
  store i32 %x, ptr addrspace(1) %out
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %copy)
  ret void
}

define ptx_kernel void @selected(ptr addrspace(101) byval([64 x i8]) align 4 %s, ptr addrspace(1) %out, i1 %c) {
  %copy = alloca [64 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %s, i64 64, i1 false)
  %second = getelementptr i32, ptr addrspace(5) %copy, i32 1
  %element = select i1 %c, ptr addrspace(5) %copy, ptr addrspace(5) %second
  %x = load i32, ptr addrspace(5) %element
  store i32 %x, ptr addrspace(1) %out
  ret void
}
