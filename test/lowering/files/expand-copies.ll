; passes: expand-copies
define void @short(ptr addrspace(1) %to, ptr addrspace(3) %from) {
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 16 %to, ptr addrspace(3) align 16 %from, i64 27, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) align 8 %to, i8 -85, i64 10, i1 true)
  ret void
}

; The block is split, so the phi's entry is renamed and the alloca stays in the entry block.
define i32 @long(ptr addrspace(101) %from) {
entry:
  %copy = alloca [402 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %copy, ptr addrspace(101) align 8 %from, i64 402, i1 false)
  %late = alloca i32, addrspace(5)
  br label %next
next:
  %result = phi i32 [ 1, %entry ]
  ret i32 %result
}

define void @variable(ptr %to, i8 %byte, i64 %length) {
  call void @llvm.memset.p0.i64(ptr align 4 %to, i8 %byte, i64 %length, i1 false)
  ret void
}
