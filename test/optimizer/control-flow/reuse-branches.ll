; passes: reuse-branches, simplify-cfg

define float @same_twice(float %x, i1 %c, i1 %d) {
entry:
  br i1 %c, label %slow, label %join
slow:
  %a = fdiv float 1.0, %x
  br i1 %d, label %slower, label %join
slower:
  %b = fdiv float %a, %x
  br label %join
join:
  %first = phi float [ %x, %entry ], [ %a, %slow ], [ %b, %slower ]
  br i1 %c, label %slow2, label %join2
slow2:
  %a2 = fdiv float 1.0, %x
  br i1 %d, label %slower2, label %join2
slower2:
  %b2 = fdiv float %a2, %x
  br label %join2
join2:
  %second = phi float [ %b2, %slower2 ], [ %x, %join ], [ %a2, %slow2 ]
  %sum = fadd float %first, %second
  ret float %sum
}

define float @another_inner_test(float %x, i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %slow, label %join
slow:
  br i1 %d, label %slower, label %join
slower:
  %b = fdiv float 1.0, %x
  br label %join
join:
  %first = phi float [ %x, %entry ], [ 0.0, %slow ], [ %b, %slower ]
  br i1 %c, label %slow2, label %join2
slow2:
  br i1 %e, label %slower2, label %join2
slower2:
  %b2 = fdiv float 1.0, %x
  br label %join2
join2:
  %second = phi float [ %x, %join ], [ 0.0, %slow2 ], [ %b2, %slower2 ]
  %sum = fadd float %first, %second
  ret float %sum
}

define i32 @each_loads(ptr %p, i1 %c) {
entry:
  br i1 %c, label %read, label %join
read:
  %a = load i32, ptr %p
  br label %join
join:
  %first = phi i32 [ 0, %entry ], [ %a, %read ]
  store i32 7, ptr %p
  br i1 %c, label %read2, label %join2
read2:
  %b = load i32, ptr %p
  br label %join2
join2:
  %second = phi i32 [ 0, %join ], [ %b, %read2 ]
  %sum = add i32 %first, %second
  ret i32 %sum
}

define float @the_other_way_round(float %x, i1 %c) {
entry:
  br i1 %c, label %slow, label %join
slow:
  %a = fdiv float 1.0, %x
  br label %join
join:
  %first = phi float [ %x, %entry ], [ %a, %slow ]
  br i1 %c, label %join2, label %slow2
slow2:
  %b = fdiv float 1.0, %x
  br label %join2
join2:
  %second = phi float [ %x, %join ], [ %b, %slow2 ]
  %sum = fadd float %first, %second
  ret float %sum
}
