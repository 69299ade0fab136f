define internal void @may_alias(ptr %from, ptr %to) #0 {
entry:
  %0 = getelementptr i8, ptr %from, i32 4
  %1 = getelementptr i8, ptr %to, i32 4
  %2 = load i32, ptr %from, align 8
  store i32 %2, ptr %to, align 8
  %3 = load i32, ptr %0, align 4
  store i32 %3, ptr %1, align 4
  ret void
}

define internal void @written_between(ptr %p) #0 {
entry:
  %0 = getelementptr i8, ptr %p, i32 4
  %1 = getelementptr i8, ptr %p, i32 6
  %2 = load i32, ptr %p, align 8
  store i8 1, ptr %1, align 1
  %3 = load i32, ptr %0, align 4
  ret void
}

define internal void @barrier_between(ptr addrspace(3) %p) #0 {
entry:
  %0 = getelementptr i8, ptr addrspace(3) %p, i32 4
  %1 = load i32, ptr addrspace(3) %p, align 8
  call void @hiplet.barrier()
  %2 = load i32, ptr addrspace(3) %0, align 4
  ret void
}

define internal void @volatile_or_unaligned(ptr %p) #0 {
entry:
  %0 = getelementptr i8, ptr %p, i32 4
  %1 = getelementptr i8, ptr %p, i32 8
  %2 = load volatile i32, ptr %p, align 8
  %3 = load i32, ptr %0, align 4
  %4 = load i32, ptr %1, align 8
  ret void
}
