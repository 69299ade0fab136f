; passes: dead-stores

define void @overwritten(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  store i64 3, ptr %p
  ret void
}

define void @never_read(i32 %i) {
  %a = alloca [4 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 1, ptr addrspace(5) %element
  ret void
}

define i32 @every_store_here_may_be_seen(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %seen = load i32, ptr %q
  store i32 2, ptr %p
  call void @hiplet.barrier()
  store volatile i32 3, ptr %p
  store i32 4, ptr %p
  store i16 5, ptr %p
  ret i32 %seen
}
