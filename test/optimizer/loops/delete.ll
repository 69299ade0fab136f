; passes: delete-loops

define i32 @only_the_second_loop_has_a_result(ptr %p, i32 %n) {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %i.next = add nsw i32 %i, 1
  %again = icmp slt i32 %i.next, %n
  br i1 %again, label %first, label %second
second:
  %j = phi i32 [ 5, %first ], [ %j.next, %second ]
  %j.next = mul i32 %j, 3
  %more = icmp slt i32 %j.next, %n
  br i1 %more, label %second, label %done
done:
  ret i32 %j
}

define void @waits_for_a_flag(ptr %flag) {
entry:
  br label %loop
loop:
  %value = load volatile i32, ptr %flag
  %clear = icmp eq i32 %value, 0
  br i1 %clear, label %loop, label %done
done:
  ret void
}
