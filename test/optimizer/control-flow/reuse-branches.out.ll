define internal float @same_twice(float %x, i1 %c, i1 %d) #0 {
entry:
  br i1 %c, label %slow, label %join

slow:
  %0 = fdiv float 1.0, %x
  br i1 %d, label %slower, label %join

slower:
  %1 = fdiv float %0, %x
  br label %join

join:
  %2 = phi float [ %x, %entry ], [ %0, %slow ], [ %1, %slower ]
  %3 = fadd float %2, %2
  ret float %3
}

define internal float @another_inner_test(float %x, i1 %c, i1 %d, i1 %e) #0 {
entry:
  br i1 %c, label %slow, label %join

slow:
  br i1 %d, label %slower, label %join

slower:
  %0 = fdiv float 1.0, %x
  br label %join

join:
  %1 = phi float [ %x, %entry ], [ 0.0, %slow ], [ %0, %slower ]
  br i1 %c, label %slow2, label %join2

slow2:
  br i1 %e, label %slower2, label %join2

slower2:
  %2 = fdiv float 1.0, %x
  br label %join2

join2:
  %3 = phi float [ %x, %join ], [ 0.0, %slow2 ], [ %2, %slower2 ]
  %4 = fadd float %1, %3
  ret float %4
}

define internal i32 @each_loads(ptr %p, i1 %c) #0 {
entry:
  br i1 %c, label %read, label %join

read:
  %0 = load i32, ptr %p, align 4
  br label %join

join:
  %1 = phi i32 [ 0, %entry ], [ %0, %read ]
  store i32 7, ptr %p, align 4
  br i1 %c, label %read2, label %join2

read2:
  %2 = load i32, ptr %p, align 4
  br label %join2

join2:
  %3 = phi i32 [ 0, %join ], [ %2, %read2 ]
  %4 = add i32 %1, %3
  ret i32 %4
}

define internal float @the_other_way_round(float %x, i1 %c) #0 {
entry:
  br i1 %c, label %slow, label %join

slow:
  %0 = fdiv float 1.0, %x
  br label %join

join:
  %1 = phi float [ %x, %entry ], [ %0, %slow ]
  br i1 %c, label %join2, label %slow2

slow2:
  %2 = fdiv float 1.0, %x
  br label %join2

join2:
  %3 = phi float [ %x, %join ], [ %2, %slow2 ]
  %4 = fadd float %1, %3
  ret float %4
}
