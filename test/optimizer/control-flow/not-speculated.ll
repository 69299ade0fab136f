; passes: simplify-cfg

define i32 @load(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %value = load i32, ptr %p
  br label %join
join:
  %result = phi i32 [ %value, %then ], [ 0, %entry ]
  ret i32 %result
}

define i32 @division(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  %value = udiv i32 %x, %y
  br label %join
join:
  %result = phi i32 [ %value, %then ], [ 0, %entry ]
  ret i32 %result
}

define i64 @warp_operation(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %value = call i64 @hiplet.warp.active()
  br label %join
join:
  %result = phi i64 [ %value, %then ], [ 0, %entry ]
  ret i64 %result
}
