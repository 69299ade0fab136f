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

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
