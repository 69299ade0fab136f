; passes: unroll-loops

define void @too_long(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, 100000
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @forbidden(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, 2
  br i1 %go, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

define i32 @state_starts_at_a_constant_but_is_not_one(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ 1, %entry ], [ %mixed, %loop ]
  %quotient = udiv i32 %state, 7
  %mixed = xor i32 %quotient, %x
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, 100
  br i1 %go, label %loop, label %done
done:
  ret i32 %mixed
}
