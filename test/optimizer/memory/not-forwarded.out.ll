@floats = external addrspace(3) global [0 x i8], align 4
@words = external addrspace(3) global [0 x i8], align 4

define internal i32 @arguments_may_alias(ptr %p, ptr %q) #0 {
entry:
  store i32 1, ptr %p, align 4
  store i32 2, ptr %q, align 4
  %0 = load i32, ptr %p, align 4
  ret i32 %0
}

define internal i32 @other_threads_write_restrict_memory_at_a_barrier(ptr noalias %p) #0 {
entry:
  store i32 1, ptr %p, align 4
  call void @hiplet.barrier()
  %0 = load i32, ptr %p, align 4
  ret i32 %0
}

define internal i32 @dynamic_shared_arrays_overlap() #0 {
entry:
  store i32 1, ptr addrspace(3) @words, align 4
  store float 2.0, ptr addrspace(3) @floats, align 4
  %0 = load i32, ptr addrspace(3) @words, align 4
  ret i32 %0
}

define internal i32 @volatile(ptr %p) #0 {
entry:
  store i32 1, ptr %p, align 4
  %0 = load volatile i32, ptr %p, align 4
  ret i32 %0
}

define internal i32 @written_later_in_the_loop(ptr %p, i32 %n) #0 {
entry:
  store i32 0, ptr %p, align 4
  br label %loop

loop:
  %0 = load i32, ptr %p, align 4
  %1 = add i32 %0, 1
  store i32 %1, ptr %p, align 4
  %2 = icmp slt i32 %1, %n
  br i1 %2, label %loop, label %done

done:
  ret i32 %0
}

define internal i32 @pointer_that_becomes_the_variable(ptr %other, i32 %n) #0 {
entry:
  %x = alloca [4 x i8], align 4, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %x to ptr
  br label %loop

loop:
  %1 = phi ptr [ %other, %entry ], [ %0, %loop ]
  store i32 1, ptr %0, align 4
  store i32 %n, ptr %1, align 4
  %2 = load i32, ptr %0, align 4
  %3 = icmp eq i32 %2, 1
  br i1 %3, label %loop, label %done

done:
  ret i32 %2
}
