; passes: hoist-invariants

define void @sum_in_a_register(ptr noalias %out, ptr %in, ptr %scale, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %factor = load i32, ptr %scale
  %share = sdiv i32 %factor, %n
  %element = getelementptr i32, ptr %in, i32 %i
  %value = load i32, ptr %element
  %term = mul i32 %value, %share
  %old = load i32, ptr %out
  %new = add i32 %old, %term
  store i32 %new, ptr %out
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @store_stays_where_the_input_may_be_the_output(ptr %out, ptr %in, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr %in, i32 %i
  %value = load i32, ptr %element
  %old = load i32, ptr %out
  %new = add i32 %old, %value
  store i32 %new, ptr %out
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
