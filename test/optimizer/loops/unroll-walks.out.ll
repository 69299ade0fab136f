define internal i32 @known_start(i32 %n) #0 {
entry:
  %0 = icmp sgt i32 %n, 0
  %1 = icmp sgt i32 %n, 1
  %2 = select i1 %1, i32 12, i32 7
  %3 = select i1 %0, i32 %2, i32 0
  ret i32 %3
}

define internal i32 @unknown_start(i32 %n, i32 %x) #0 {
entry:
  %0 = icmp eq i32 %n, 1
  %1 = mul i32 %x, 5
  %2 = select i1 %0, i32 0, i32 %n
  %3 = select i1 %0, i32 %1, i32 %x
  %4 = icmp eq i32 %2, 0
  %5 = mul i32 %3, 7
  %6 = select i1 %4, i32 %5, i32 %3
  ret i32 %6
}

define internal void @access_is_not_certain(i32 %n, i32 %wanted, ptr addrspace(1) %out) #0 {
entry:
  %a = alloca [8 x i8], align 4, addrspace(5)
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %3, %latch ]
  %1 = icmp ult i32 %0, %wanted
  br i1 %1, label %write, label %latch

write:
  %2 = getelementptr [4 x i8], ptr addrspace(5) %a, i32 %0
  store i32 %0, ptr addrspace(5) %2, align 4
  br label %latch

latch:
  %3 = add nuw nsw i32 %0, 1
  %4 = icmp slt i32 %3, %n
  br i1 %4, label %loop, label %done

done:
  %5 = load i32, ptr addrspace(5) %a, align 4
  store i32 %5, ptr addrspace(1) %out, align 4
  ret void
}

define internal i32 @unknown_start_and_the_latch_leaves(i32 %start, i32 %end, i32 %x) #0 {
entry:
  %a = alloca [8 x i8], align 4, addrspace(5)
  store i64 21474836487, ptr addrspace(5) %a, align 8
  br label %loop

loop:
  %0 = phi i32 [ %start, %entry ], [ %5, %loop ]
  %1 = phi i32 [ %x, %entry ], [ %4, %loop ]
  %2 = getelementptr [4 x i8], ptr addrspace(5) %a, i32 %0
  %3 = load i32, ptr addrspace(5) %2, align 4
  %4 = sdiv i32 %1, %3
  %5 = add nsw i32 %0, -1
  %6 = icmp sge i32 %5, %end
  br i1 %6, label %loop, label %done

done:
  ret i32 %4
}
