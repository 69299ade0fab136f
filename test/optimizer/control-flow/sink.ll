; passes: sink

define void @into_the_arm_that_needs_it(ptr addrspace(1) %p, i32 %x, i32 %y, i1 %c) {
entry:
  %value = load i32, ptr addrspace(1) %p
  %sum = add i32 %value, %x
  %quotient = sdiv i32 %sum, %y
  br i1 %c, label %arm, label %done
arm:
  store i32 %quotient, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

define void @past_a_loop_but_not_into_it(ptr addrspace(1) %p, i32 %x, i32 %n) {
entry:
  %first = load i32, ptr addrspace(1) %p
  %second = load volatile i32, ptr addrspace(1) %p
  %holds_fewer_registers = add i32 %first, %second
  %late = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %invariant = mul i32 %x, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = mul i32 %i, 5
  %next = add i32 %i, %invariant
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  store i32 %last, ptr addrspace(1) %p
  store i32 %holds_fewer_registers, ptr addrspace(1) %late
  ret void
}
