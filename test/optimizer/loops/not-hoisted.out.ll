@token = internal addrspace(3) global [4 x i8] undef, align 4

define internal void @guarded_load_division_and_store(ptr noalias %p, ptr noalias %q, i32 %d, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %5, %latch ]
  %1 = icmp eq i32 %0, %d
  br i1 %1, label %then, label %latch

then:
  %2 = load i32, ptr %p, align 4
  %3 = udiv i32 %n, %d
  %4 = add i32 %2, %3
  store i32 %4, ptr %q, align 4
  br label %latch

latch:
  %5 = add nsw i32 %0, 1
  %6 = icmp slt i32 %5, %n
  br i1 %6, label %loop, label %done

done:
  ret void
}

define internal void @waits_for_another_thread() #0 {
entry:
  br label %loop

loop:
  call void @hiplet.barrier()
  %0 = load i32, ptr addrspace(3) @token, align 4
  %1 = icmp eq i32 %0, 0
  br i1 %1, label %loop, label %done

done:
  ret void
}

define internal void @variable_that_one_thread_owns(i1 %owner, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %3, %latch ]
  br i1 %owner, label %then, label %latch

then:
  %1 = load i32, ptr addrspace(3) @token, align 4
  %2 = add i32 %1, %0
  store i32 %2, ptr addrspace(3) @token, align 4
  br label %latch

latch:
  %3 = add nsw i32 %0, 1
  %4 = icmp slt i32 %3, %n
  br i1 %4, label %loop, label %done

done:
  ret void
}

define internal void @loads_that_may_be_misaligned(ptr addrspace(1) %p, ptr addrspace(3) %out, i32 %d, i32 %n) #0 {
entry:
  %bytes = alloca [8 x i8], align 1, addrspace(5)
  store i32 1, ptr addrspace(1) %p, align 1
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %5, %latch ]
  %1 = icmp eq i32 %0, %d
  br i1 %1, label %then, label %latch

then:
  %2 = load i32, ptr addrspace(1) %p, align 4
  %3 = load i32, ptr addrspace(5) %bytes, align 4
  %4 = add i32 %2, %3
  store volatile i32 %4, ptr addrspace(3) %out, align 4
  br label %latch

latch:
  %5 = add nsw i32 %0, 1
  %6 = icmp slt i32 %5, %n
  br i1 %6, label %loop, label %done

done:
  ret void
}

define ptx_kernel void @no_register_to_spare(ptr addrspace(1) %p, i32 %x, i32 %n) "nvvm.maxntid"="1024" "nvvm.minctasm"="8" #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %3, %loop ]
  %1 = add i32 %x, 7
  %2 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %0
  store i32 %1, ptr addrspace(1) %2, align 4
  %3 = add nsw i32 %0, 1
  %4 = icmp slt i32 %3, %n
  br i1 %4, label %loop, label %done

done:
  ret void
}

define internal void @loads_behind_a_trap(ptr addrspace(1) noalias %p, ptr addrspace(3) %out, i32 %d, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %3, %latch ]
  %1 = icmp slt i32 %0, %d
  br i1 %1, label %then, label %latch

then:
  call void @llvm.trap()
  br label %latch

latch:
  %2 = load i32, ptr addrspace(1) %p, align 4
  store volatile i32 %2, ptr addrspace(3) %out, align 4
  %3 = add nsw i32 %0, 1
  %4 = icmp slt i32 %3, %n
  br i1 %4, label %loop, label %done

done:
  ret void
}

define internal void @only_the_load_before_an_exit_moves(ptr addrspace(4) %p, ptr addrspace(4) %q, ptr addrspace(3) %out, i32 %n) #0 {
entry:
  %0 = load i32, ptr addrspace(4) %p, align 4
  br label %loop

loop:
  %1 = phi i32 [ 0, %entry ], [ %4, %loop ]
  call void asm sideeffect "exit;", ""() convergent
  %2 = load i32, ptr addrspace(4) %q, align 4
  %3 = add i32 %0, %2
  store volatile i32 %3, ptr addrspace(3) %out, align 4
  %4 = add nsw i32 %1, 1
  %5 = icmp slt i32 %4, %n
  br i1 %5, label %loop, label %done

done:
  ret void
}
