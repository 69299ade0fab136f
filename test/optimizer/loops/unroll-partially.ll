; passes: unroll-partially, simplify, simplify-cfg

define i32 @unsigned_counter(ptr addrspace(1) %p, i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %wide = zext i32 %i to i64
  %element = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  %value = load i32, ptr addrspace(1) %element
  %more = add i32 %sum, %value
  %next = add i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i32 %more
}

define void @barrier_is_not_copied(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @hiplet.barrier()
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @variable_step_with_nothing_to_overlap(ptr addrspace(1) %p, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %value = load i32, ptr addrspace(1) %element
  %square = mul i32 %value, %value
  store i32 %square, ptr addrspace(1) %element
  %next = add i32 %i, %step
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define ptx_kernel void @barrier_with_one_count_for_all(i32 %n, ptr addrspace(3) %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %parity = and i32 %i, 1
  store i32 %parity, ptr addrspace(3) %p
  call void @hiplet.barrier()
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @test_is_on_a_load(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr addrspace(1) %at, i32 1
  %value = load i32, ptr addrspace(1) %next
  %go = icmp slt i32 %value, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define i32 @known_count_goes_further(i32 %seed) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi i32 [ %seed, %entry ], [ %square, %loop ]
  %square = mul i32 %value, %value
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, 1000
  br i1 %go, label %loop, label %done
done:
  ret i32 %square
}
