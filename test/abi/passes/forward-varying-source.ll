; A copy from either of two places becomes a choice of pointers. The load may count only on the source's alignment.
; passes: forward-copies, sroa, infer-spaces
define ptx_kernel void @kernel(ptr addrspace(101) byval([256 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i, i1 %c) {
entry:
  %copy = alloca [64 x i8], align 8, addrspace(5)
  br i1 %c, label %first, label %other

first:
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 8 %copy, ptr addrspace(101) align 4 %s, i64 64, i1 false)
  br label %read

other:
  %source = getelementptr [64 x i8], ptr addrspace(101) %s, i32 %i
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 8 %copy, ptr addrspace(101) align 4 %source, i64 64, i1 false)
  br label %read

read:
  %element = getelementptr i64, ptr addrspace(5) %copy, i32 %i
  %x = load i64, ptr addrspace(5) %element, align 8
  store i64 %x, ptr addrspace(1) %out
  ret void
}
