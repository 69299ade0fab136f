define internal i32 @nested_branches(i1 %c, i1 %d, i32 %x) #0 {
entry:
  %0 = add i32 %x, 1
  %1 = mul i32 %x, 3
  %2 = select i1 %d, i32 %0, i32 %1
  %3 = select i1 %c, i32 %2, i32 %x
  ret i32 %3
}

define internal void @two_tests_become_one(i32 %x, i32 %y, ptr %p) #0 {
entry:
  %0 = icmp sgt i32 %x, 0
  %1 = icmp slt i32 %x, %y
  %2 = xor i1 %1, true
  %3 = select i1 %0, i1 %2, i1 false
  br i1 %3, label %body, label %done

body:
  store i32 %x, ptr %p, align 4
  br label %done

done:
  ret void
}

define internal i32 @short_switch(i32 %kind, i32 %x) #0 {
entry:
  %0 = sub i32 0, %x
  %1 = shl i32 %x, 1
  %2 = icmp eq i32 %kind, 0
  %3 = icmp eq i32 %kind, 5
  %4 = icmp eq i32 %kind, 1
  %5 = select i1 %2, i32 %1, i32 %0
  %6 = select i1 %3, i32 %1, i32 %5
  %7 = select i1 %4, i32 %x, i32 %6
  ret i32 %7
}
