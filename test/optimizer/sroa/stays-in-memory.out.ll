define internal i32 @dynamic_index(i32 %i) #0 {
entry:
  %a = alloca [16 x i8], align 4, addrspace(5)
  store i32 7, ptr addrspace(5) %a, align 4
  %0 = getelementptr [4 x i8], ptr addrspace(5) %a, i32 %i
  %1 = load i32, ptr addrspace(5) %0, align 4
  ret i32 %1
}

define internal void @escapes(ptr %out) #0 {
entry:
  %x = alloca [4 x i8], align 4, addrspace(5)
  store i32 7, ptr addrspace(5) %x, align 4
  %0 = addrspacecast ptr addrspace(5) %x to ptr
  store ptr %0, ptr %out, align 8
  ret void
}

define internal i32 @volatile() #0 {
entry:
  %x = alloca [4 x i8], align 4, addrspace(5)
  store volatile i32 7, ptr addrspace(5) %x, align 4
  %0 = load i32, ptr addrspace(5) %x, align 4
  ret i32 %0
}

define internal i32 @accesses_that_straddle(i32 %x) #0 {
entry:
  %a = alloca [8 x i8], align 4, addrspace(5)
  store i32 %x, ptr addrspace(5) %a, align 4
  %0 = getelementptr i8, ptr addrspace(5) %a, i32 2
  %1 = load i32, ptr addrspace(5) %0, align 2
  ret i32 %1
}

define internal void @long_run_that_is_only_copied(ptr %to, ptr %from) #0 {
entry:
  %s = alloca [64 x i8], align 4, addrspace(5)
  %0 = load i32, ptr %from, align 4
  %1 = getelementptr i8, ptr %from, i32 4
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 4 %s, ptr align 4 %1, i64 64, i1 false)
  %2 = getelementptr i8, ptr %to, i32 4
  call void @llvm.memcpy.p0.p5.i64(ptr align 4 %2, ptr addrspace(5) align 4 %s, i64 64, i1 false)
  store i32 1, ptr %to, align 4
  ret void
}
