; passes: dead-code

define void @only_the_counter_and_the_effects_are_live(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %plain = load i32, ptr %p
  %watched = load volatile i32, ptr %p
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %more = add i32 %sum, %plain
  %go = icmp slt i32 %i, %n
  %half = add i32 %i, 1
  %next = add i32 %half, 1
  br i1 %go, label %loop, label %done
done:
  ret void
}
