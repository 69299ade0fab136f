define internal void @too_long(ptr %p) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %1, %loop ]
  store volatile i32 %0, ptr %p, align 4
  %1 = add nsw i32 %0, 1
  %2 = icmp slt i32 %1, 100000
  br i1 %2, label %loop, label %done

done:
  ret void
}

define internal void @forbidden(ptr %p) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %1, %loop ]
  store volatile i32 %0, ptr %p, align 4
  %1 = add nsw i32 %0, 1
  %2 = icmp slt i32 %1, 2
  br i1 %2, label %loop, label %done, !llvm.loop !0

done:
  ret void
}

define internal i32 @state_starts_at_a_constant_but_is_not_one(i32 %x) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %4, %loop ]
  %1 = phi i32 [ 1, %entry ], [ %3, %loop ]
  %2 = udiv i32 %1, 7
  %3 = xor i32 %2, %x
  %4 = add nsw i32 %0, 1
  %5 = icmp slt i32 %4, 100
  br i1 %5, label %loop, label %done

done:
  ret i32 %3
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
