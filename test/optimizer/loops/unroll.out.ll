define internal i32 @halving_with_a_shuffle(i32 %x) #0 {
entry:
  %0 = call i32 @hiplet.shuffle.xor(i64 -1, i32 %x, i32 4, i32 32)
  %1 = add i32 %x, %0
  %2 = call i32 @hiplet.shuffle.xor(i64 -1, i32 %1, i32 2, i32 32)
  %3 = add i32 %1, %2
  %4 = call i32 @hiplet.shuffle.xor(i64 -1, i32 %3, i32 1, i32 32)
  %5 = add i32 %3, %4
  ret i32 %5
}

define internal i32 @pointer_walk_frees_the_array(i32 %x) #0 {
entry:
  %0 = mul i32 %x, %x
  %1 = mul i32 %0, %0
  ret i32 %1
}

define internal i32 @search_that_may_leave_early(ptr %p) #0 {
entry:
  %0 = load i32, ptr %p, align 4
  %1 = icmp eq i32 %0, 0
  br i1 %1, label %done, label %latch

latch:
  %2 = getelementptr i8, ptr %p, i32 4
  %3 = load i32, ptr %2, align 4
  %4 = icmp eq i32 %3, 0
  %5 = select i1 %4, i32 1, i32 2
  br label %done

done:
  %6 = phi i32 [ 0, %entry ], [ %5, %latch ]
  ret i32 %6
}

define internal void @triangular_nest(ptr %p) #0 {
entry:
  store volatile i32 0, ptr %p, align 4
  store volatile i32 0, ptr %p, align 4
  store volatile i32 1, ptr %p, align 4
  ret void
}
