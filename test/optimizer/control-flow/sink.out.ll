define internal void @into_the_arm_that_needs_it(ptr addrspace(1) %p, i32 %x, i32 %y, i1 %c) #0 {
entry:
  %0 = load i32, ptr addrspace(1) %p, align 4
  br i1 %c, label %arm, label %done

arm:
  %1 = add i32 %0, %x
  %2 = sdiv i32 %1, %y
  store i32 %2, ptr addrspace(1) %p, align 4
  br label %done

done:
  ret void
}

define internal void @past_a_loop_but_not_into_it(ptr addrspace(1) %p, i32 %x, i32 %n) #0 {
entry:
  %0 = load i32, ptr addrspace(1) %p, align 4
  %1 = load volatile i32, ptr addrspace(1) %p, align 4
  %2 = add i32 %0, %1
  %3 = mul i32 %x, 3
  br label %loop

loop:
  %4 = phi i32 [ 0, %entry ], [ %6, %loop ]
  %5 = mul i32 %4, 5
  %6 = add i32 %4, %3
  %7 = icmp slt i32 %6, %n
  br i1 %7, label %loop, label %done

done:
  store i32 %5, ptr addrspace(1) %p, align 4
  %8 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %x
  store i32 %2, ptr addrspace(1) %8, align 4
  ret void
}
