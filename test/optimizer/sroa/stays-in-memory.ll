; passes: sroa

define i32 @dynamic_index(i32 %i) {
  %a = alloca [4 x i32], addrspace(5)
  store i32 7, ptr addrspace(5) %a
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %result = load i32, ptr addrspace(5) %element
  ret i32 %result
}

define void @escapes(ptr %out) {
  %x = alloca i32, addrspace(5)
  store i32 7, ptr addrspace(5) %x
  %generic = addrspacecast ptr addrspace(5) %x to ptr
  store ptr %generic, ptr %out
  ret void
}

define i32 @volatile() {
  %x = alloca i32, addrspace(5)
  store volatile i32 7, ptr addrspace(5) %x
  %result = load i32, ptr addrspace(5) %x
  ret i32 %result
}

define i32 @accesses_that_straddle(i32 %x) {
  %a = alloca [8 x i8], align 4, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %middle = getelementptr i8, ptr addrspace(5) %a, i32 2
  %result = load i32, ptr addrspace(5) %middle, align 2
  ret i32 %result
}

define void @long_run_that_is_only_copied(ptr %to, ptr %from) {
  %s = alloca [68 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 4 %s, ptr align 4 %from, i64 68, i1 false)
  store i32 1, ptr addrspace(5) %s
  call void @llvm.memcpy.p0.p5.i64(ptr align 4 %to, ptr addrspace(5) align 4 %s, i64 68, i1 false)
  ret void
}
