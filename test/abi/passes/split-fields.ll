; The marked array becomes an object of its own. Without the mark, an index may reach the whole struct.
; passes: split-fields
define ptx_kernel void @marked(ptr addrspace(101) byval([68 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i) {
  %copy = alloca [68 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %s, i64 68, i1 false)
  store i32 %i, ptr addrspace(5) %copy
  %array = getelementptr i8, ptr addrspace(5) %copy, i32 4, !hiplet.extent !{i64 64}
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %x = load i32, ptr addrspace(5) %element
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @unmarked(ptr addrspace(101) byval([68 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i) {
  %copy = alloca [68 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 4 %s, i64 68, i1 false)
  store i32 %i, ptr addrspace(5) %copy
  %array = getelementptr i8, ptr addrspace(5) %copy, i32 4
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %x = load i32, ptr addrspace(5) %element
  store i32 %x, ptr addrspace(1) %out
  ret void
}
