; passes: merge-arms, simplify-cfg

define void @same_load_and_same_destination(i1 %c, ptr %in, ptr %out, i32 %i) {
entry:
  br i1 %c, label %then, label %else
then:
  %x = load float, ptr %in
  %here = getelementptr float, ptr %out, i32 %i
  store float %x, ptr %here
  br label %join
else:
  %y = load float, ptr %in
  %negative = fneg float %y
  %there = getelementptr float, ptr %out, i32 %i
  store float %negative, ptr %there
  br label %join
join:
  ret void
}

define i32 @store_before_the_load_and_load_after_the_store(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %q
  %x = load i32, ptr %p
  br label %join
else:
  %y = load i32, ptr %p
  store i32 2, ptr %q
  br label %join
join:
  %result = phi i32 [ %x, %then ], [ %y, %else ]
  ret i32 %result
}

define i64 @each_arm_has_its_own_lanes(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %x = call i64 @hiplet.warp.active()
  br label %join
else:
  %y = call i64 @hiplet.warp.active()
  br label %join
join:
  %result = phi i64 [ %x, %then ], [ %y, %else ]
  ret i64 %result
}
