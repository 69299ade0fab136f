define internal void @only_the_counter_and_the_effects_are_live(ptr %p, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %5, %loop ]
  %1 = load volatile i32, ptr %p, align 4
  %2 = atomicrmw add ptr %p, i32 1 monotonic, align 4
  %3 = icmp slt i32 %0, %n
  %4 = add i32 %0, 1
  %5 = add i32 %4, 1
  br i1 %3, label %loop, label %done

done:
  ret void
}
