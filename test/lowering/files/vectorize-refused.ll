; passes: vectorize
; Nothing here may be merged.
define void @may_alias(ptr %from, ptr %to) {
  %from4 = getelementptr i8, ptr %from, i32 4
  %to4 = getelementptr i8, ptr %to, i32 4
  %x = load i32, ptr %from, align 8
  store i32 %x, ptr %to, align 8
  %y = load i32, ptr %from4, align 4
  store i32 %y, ptr %to4, align 4
  ret void
}

define void @written_between(ptr %p) {
  %p4 = getelementptr i8, ptr %p, i32 4
  %p6 = getelementptr i8, ptr %p, i32 6
  %x = load i32, ptr %p, align 8
  store i8 1, ptr %p6
  %y = load i32, ptr %p4, align 4
  ret void
}

define void @barrier_between(ptr addrspace(3) %p) {
  %p4 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %x = load i32, ptr addrspace(3) %p, align 8
  call void @hiplet.barrier()
  %y = load i32, ptr addrspace(3) %p4, align 4
  ret void
}

define void @volatile_or_unaligned(ptr %p) {
  %p4 = getelementptr i8, ptr %p, i32 4
  %p8 = getelementptr i8, ptr %p, i32 8
  %x = load volatile i32, ptr %p, align 8
  %y = load i32, ptr %p4, align 4
  %z = load i32, ptr %p8, align 8
  ret void
}
