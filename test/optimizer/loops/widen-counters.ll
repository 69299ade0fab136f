; passes: widen-counters

define void @unrolled(ptr addrspace(1) %p, i32 %row, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add nuw i32 %row, %k
  %wide = zext i32 %index to i64
  %first = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  store i32 0, ptr addrspace(1) %first
  %second = getelementptr i8, ptr addrspace(1) %first, i32 4
  store i32 1, ptr addrspace(1) %second
  %next = add nuw i32 %k, 2
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @one_index_may_wrap_and_one_has_a_varying_stride(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i32 %k to i64
  %wraps = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  store i32 0, ptr addrspace(1) %wraps
  %row = mul nsw i32 %k, %n
  %strided = getelementptr i32, ptr addrspace(1) %q, i32 %row
  store i32 1, ptr addrspace(1) %strided
  %next = add nsw i32 %k, 2
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
