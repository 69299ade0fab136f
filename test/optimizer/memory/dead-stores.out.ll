define internal void @overwritten(ptr %p, ptr %q) #0 {
entry:
  store i32 2, ptr %q, align 4
  store i64 3, ptr %p, align 8
  ret void
}

define internal void @never_read(i32 %i) #0 {
entry:
  ret void
}

define internal i32 @every_store_here_may_be_seen(ptr %p, ptr %q) #0 {
entry:
  store i32 1, ptr %p, align 4
  %0 = load i32, ptr %q, align 4
  store i32 2, ptr %p, align 4
  call void @hiplet.barrier()
  store volatile i32 3, ptr %p, align 4
  store i32 4, ptr %p, align 4
  store i16 5, ptr %p, align 2
  ret i32 %0
}
