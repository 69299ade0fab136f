; passes: unroll-loops

define i32 @halving_with_a_shuffle(i32 %x) {
entry:
  br label %head
head:
  %d = phi i32 [ 4, %entry ], [ %half, %body ]
  %sum = phi i32 [ %x, %entry ], [ %more, %body ]
  %go = icmp sgt i32 %d, 0
  br i1 %go, label %body, label %done
body:
  %other = call i32 @hiplet.shuffle.xor(i64 -1, i32 %sum, i32 %d, i32 32)
  %more = add i32 %sum, %other
  %half = sdiv i32 %d, 2
  br label %head
done:
  ret i32 %sum
}

define i32 @pointer_walk_frees_the_array(i32 %x) {
entry:
  %a = alloca [3 x i32], addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %a, i32 3
  br label %loop
loop:
  %p = phi ptr addrspace(5) [ %a, %entry ], [ %next, %loop ]
  %value = phi i32 [ %x, %entry ], [ %square, %loop ]
  store i32 %value, ptr addrspace(5) %p
  %square = mul i32 %value, %value
  %next = getelementptr i32, ptr addrspace(5) %p, i32 1
  %go = icmp ne ptr addrspace(5) %next, %end
  br i1 %go, label %loop, label %done
done:
  %last = getelementptr i32, ptr addrspace(5) %a, i32 2
  %result = load i32, ptr addrspace(5) %last
  ret i32 %result
}

define i32 @search_that_may_leave_early(ptr %p) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %go = icmp slt i32 %i, 2
  br i1 %go, label %body, label %done
body:
  %element = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %element
  %found = icmp eq i32 %value, 0
  br i1 %found, label %done, label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %i
}

define void @triangular_nest(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 1, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  store volatile i32 %j, ptr %p
  %j.next = add nsw i32 %j, 1
  %again = icmp slt i32 %j.next, %i
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %go = icmp slt i32 %i.next, 3
  br i1 %go, label %outer, label %done
done:
  ret void
}
