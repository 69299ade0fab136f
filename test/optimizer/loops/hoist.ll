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

define void @just_written_so_safe_to_read(ptr addrspace(1) %sum, i32 %n, i32 %wanted) {
entry:
  store i32 0, ptr addrspace(1) %sum
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp ult i32 %i, %wanted
  br i1 %hit, label %update, label %latch
update:
  %old = load i32, ptr addrspace(1) %sum
  %new = add i32 %old, %i
  store i32 %new, ptr addrspace(1) %sum
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
