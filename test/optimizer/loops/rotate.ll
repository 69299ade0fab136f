; passes: rotate-loops, simplify, simplify-cfg

define i32 @counter_is_used_after_the_loop(ptr %p, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 3
  br label %head
done:
  ret i32 %i
}

define void @barrier_is_not_copied(ptr %p) {
entry:
  br label %head
head:
  call void @hiplet.barrier()
  %value = load i32, ptr %p
  %go = icmp ne i32 %value, 0
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %p
  br label %head
done:
  ret void
}

define void @invariant_work_is_free(ptr %p, i32 %a, i32 %b) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %x = udiv i32 %a, 7
  %y = udiv i32 %b, 9
  %z = udiv i32 %x, 11
  %n = add i32 %y, %z
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}
