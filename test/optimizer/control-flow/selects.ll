; passes: simplify-cfg

define i32 @nested_branches(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %outer, label %join
outer:
  br i1 %d, label %left, label %right
left:
  %a = add i32 %x, 1
  br label %inner
right:
  %b = mul i32 %x, 3
  br label %inner
inner:
  %either = phi i32 [ %a, %left ], [ %b, %right ]
  br label %join
join:
  %result = phi i32 [ %either, %inner ], [ %x, %entry ]
  ret i32 %result
}

define void @two_tests_become_one(i32 %x, i32 %y, ptr %p) {
entry:
  %first = icmp sgt i32 %x, 0
  br i1 %first, label %test, label %done
test:
  %second = icmp slt i32 %x, %y
  br i1 %second, label %done, label %body
body:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

define i32 @short_switch(i32 %kind, i32 %x) {
entry:
  switch i32 %kind, label %other [ i32 0, label %twice i32 5, label %twice i32 1, label %join ]
twice:
  %doubled = shl i32 %x, 1
  br label %join
other:
  %negated = sub i32 0, %x
  br label %join
join:
  %result = phi i32 [ %doubled, %twice ], [ %negated, %other ], [ %x, %entry ]
  ret i32 %result
}
