define internal i32 @load(i1 %c, ptr %p) #0 {
entry:
  br i1 %c, label %then, label %join

then:
  %0 = load i32, ptr %p, align 4
  br label %join

join:
  %1 = phi i32 [ %0, %then ], [ 0, %entry ]
  ret i32 %1
}

define internal i32 @division(i1 %c, i32 %x, i32 %y) #0 {
entry:
  br i1 %c, label %then, label %join

then:
  %0 = udiv i32 %x, %y
  br label %join

join:
  %1 = phi i32 [ %0, %then ], [ 0, %entry ]
  ret i32 %1
}

define internal i64 @warp_operation(i1 %c) #0 {
entry:
  br i1 %c, label %then, label %join

then:
  %0 = call i64 @hiplet.warp.active()
  br label %join

join:
  %1 = phi i64 [ %0, %then ], [ 0, %entry ]
  ret i64 %1
}
