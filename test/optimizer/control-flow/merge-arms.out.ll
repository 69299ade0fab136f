define internal void @same_load_and_same_destination(i1 %c, ptr %in, ptr %out, i32 %i) #0 {
entry:
  %0 = load float, ptr %in, align 4
  %1 = getelementptr [4 x i8], ptr %out, i32 %i
  %2 = fneg float %0
  %3 = select i1 %c, float %0, float %2
  store float %3, ptr %1, align 4
  ret void
}

define internal i32 @store_before_the_load_and_load_after_the_store(i1 %c, ptr %p, ptr %q) #0 {
entry:
  br i1 %c, label %then, label %else

then:
  store i32 1, ptr %q, align 4
  %0 = load i32, ptr %p, align 4
  br label %join

else:
  %1 = load i32, ptr %p, align 4
  store i32 2, ptr %q, align 4
  br label %join

join:
  %2 = phi i32 [ %0, %then ], [ %1, %else ]
  ret i32 %2
}

define internal i64 @each_arm_has_its_own_lanes(i1 %c) #0 {
entry:
  br i1 %c, label %then, label %else

then:
  %0 = call i64 @hiplet.warp.active()
  br label %join

else:
  %1 = call i64 @hiplet.warp.active()
  br label %join

join:
  %2 = phi i64 [ %0, %then ], [ %1, %else ]
  ret i64 %2
}
