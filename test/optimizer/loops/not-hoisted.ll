; passes: hoist-invariants

@token = internal addrspace(3) global i32 undef

define void @guarded_load_division_and_store(ptr noalias %p, ptr noalias %q, i32 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mine = icmp eq i32 %i, %d
  br i1 %mine, label %then, label %latch
then:
  %value = load i32, ptr %p
  %quotient = udiv i32 %n, %d
  %sum = add i32 %value, %quotient
  store i32 %sum, ptr %q
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @waits_for_another_thread() {
entry:
  br label %loop
loop:
  call void @hiplet.barrier()
  %value = load i32, ptr addrspace(3) @token
  %go = icmp eq i32 %value, 0
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @variable_that_one_thread_owns(i1 %owner, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %owner, label %then, label %latch
then:
  %old = load i32, ptr addrspace(3) @token
  %new = add i32 %old, %i
  store i32 %new, ptr addrspace(3) @token
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @loads_that_may_be_misaligned(ptr addrspace(1) %p, ptr addrspace(3) %out, i32 %d, i32 %n) {
entry:
  %bytes = alloca [8 x i8], align 1, addrspace(5)
  store i32 1, ptr addrspace(1) %p, align 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %aligned = icmp eq i32 %i, %d
  br i1 %aligned, label %then, label %latch
then:
  %global = load i32, ptr addrspace(1) %p, align 4
  %private = load i32, ptr addrspace(5) %bytes, align 4
  %sum = add i32 %global, %private
  store volatile i32 %sum, ptr addrspace(3) %out
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @no_register_to_spare(ptr addrspace(1) %p, i32 %x, i32 %n) "nvvm.maxntid"="1024" "nvvm.minctasm"="8" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %cheap = add i32 %x, 7
  %element = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %cheap, ptr addrspace(1) %element
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @loads_behind_a_trap(ptr addrspace(1) noalias %p, ptr addrspace(3) %out, i32 %d, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %bad = icmp slt i32 %i, %d
  br i1 %bad, label %then, label %latch
then:
  call void @llvm.trap()
  br label %latch
latch:
  %x = load i32, ptr addrspace(1) %p
  store volatile i32 %x, ptr addrspace(3) %out
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @only_the_load_before_an_exit_moves(ptr addrspace(4) %p, ptr addrspace(4) %q, ptr addrspace(3) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = load i32, ptr addrspace(4) %p
  call void asm sideeffect "exit;", ""()
  %after = load i32, ptr addrspace(4) %q
  %sum = add i32 %before, %after
  store volatile i32 %sum, ptr addrspace(3) %out
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

declare void @llvm.trap()
