; passes: reduce-strength, simplify

define void @column(ptr addrspace(1) %p, i32 %column, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %k, %n
  %index = add nsw i32 %row, %column
  %element = getelementptr i32, ptr addrspace(1) %p, i32 %index
  store i32 %k, ptr addrspace(1) %element
  %next = add nsw i32 %k, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @one_index_may_wrap_and_one_is_not_always_used(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %wraps = mul i32 %k, %n
  %always = getelementptr i32, ptr addrspace(1) %p, i32 %wraps
  %value = load i32, ptr addrspace(1) %always
  %set = icmp ne i32 %value, 0
  br i1 %set, label %then, label %latch
then:
  %index = add nsw i32 %k, %n
  %sometimes = getelementptr i32, ptr addrspace(1) %q, i32 %index
  store i32 %k, ptr addrspace(1) %sometimes
  br label %latch
latch:
  %next = add nsw i32 %k, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
