; passes: number-values

@floats = external addrspace(3) global [0 x float]
@words = external addrspace(3) global [0 x i32]

define i32 @arguments_may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %result = load i32, ptr %p
  ret i32 %result
}

define i32 @other_threads_write_restrict_memory_at_a_barrier(ptr noalias %p) {
  store i32 1, ptr %p
  call void @hiplet.barrier()
  %result = load i32, ptr %p
  ret i32 %result
}

define i32 @dynamic_shared_arrays_overlap() {
  store i32 1, ptr addrspace(3) @words
  store float 2.0, ptr addrspace(3) @floats
  %result = load i32, ptr addrspace(3) @words
  ret i32 %result
}

define i32 @volatile(ptr %p) {
  store i32 1, ptr %p
  %result = load volatile i32, ptr %p
  ret i32 %result
}

define i32 @written_later_in_the_loop(ptr %p, i32 %n) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %more = icmp slt i32 %new, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %old
}

define i32 @pointer_that_becomes_the_variable(ptr %other, i32 %n) {
entry:
  %x = alloca i32, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %x to ptr
  br label %loop
loop:
  %p = phi ptr [ %other, %entry ], [ %generic, %loop ]
  store i32 1, ptr %generic
  store i32 %n, ptr %p
  %value = load i32, ptr %generic
  %more = icmp eq i32 %value, 1
  br i1 %more, label %loop, label %done
done:
  ret i32 %value
}
