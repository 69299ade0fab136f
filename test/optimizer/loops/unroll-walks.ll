; passes: sroa, unroll-walks, simplify, simplify-cfg

define i32 @known_start(i32 %n) {
entry:
  %a = alloca [2 x i32], addrspace(5)
  store i64 21474836487, ptr addrspace(5) %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %value = load i32, ptr addrspace(5) %element
  %more = add i32 %sum, %value
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret i32 %sum
}

define i32 @unknown_start(i32 %n, i32 %x) {
entry:
  %a = alloca [2 x i32], addrspace(5)
  store i64 21474836487, ptr addrspace(5) %a
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %sum = phi i32 [ %x, %entry ], [ %more, %body ]
  %go = icmp sge i32 %i, 0
  br i1 %go, label %body, label %done
body:
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %value = load i32, ptr addrspace(5) %element
  %more = mul i32 %sum, %value
  %next = add nsw i32 %i, -1
  br label %loop
done:
  ret i32 %sum
}

define void @access_is_not_certain(i32 %n, i32 %wanted, ptr addrspace(1) %out) {
entry:
  %a = alloca [2 x i32], addrspace(5)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp ult i32 %i, %wanted
  br i1 %hit, label %write, label %latch
write:
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %i, ptr addrspace(5) %element
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  %first = load i32, ptr addrspace(5) %a
  store i32 %first, ptr addrspace(1) %out
  ret void
}

define i32 @unknown_start_and_the_latch_leaves(i32 %start, i32 %end, i32 %x) {
entry:
  %a = alloca [2 x i32], addrspace(5)
  store i64 21474836487, ptr addrspace(5) %a
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %rest = phi i32 [ %x, %entry ], [ %less, %loop ]
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %value = load i32, ptr addrspace(5) %element
  %less = sdiv i32 %rest, %value
  %next = add nsw i32 %i, -1
  %go = icmp sge i32 %next, %end
  br i1 %go, label %loop, label %done
done:
  ret i32 %less
}
