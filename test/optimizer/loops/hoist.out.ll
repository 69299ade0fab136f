define internal void @sum_in_a_register(ptr noalias %out, ptr %in, ptr %scale, i32 %n) #0 {
entry:
  %0 = load i32, ptr %scale, align 4
  %1 = sdiv i32 %0, %n
  %2 = load i32, ptr %out, align 4
  br label %loop

loop:
  %3 = phi i32 [ %2, %entry ], [ %8, %loop ]
  %4 = phi i32 [ 0, %entry ], [ %9, %loop ]
  %5 = getelementptr [4 x i8], ptr %in, i32 %4
  %6 = load i32, ptr %5, align 4
  %7 = mul i32 %6, %1
  %8 = add i32 %3, %7
  %9 = add nsw i32 %4, 1
  %10 = icmp slt i32 %9, %n
  br i1 %10, label %loop, label %edge

edge:
  store i32 %8, ptr %out, align 4
  br label %done

done:
  ret void
}

define internal void @store_stays_where_the_input_may_be_the_output(ptr %out, ptr %in, i32 %n) #0 {
entry:
  %0 = load i32, ptr %out, align 4
  br label %loop

loop:
  %1 = phi i32 [ %0, %entry ], [ %5, %loop ]
  %2 = phi i32 [ 0, %entry ], [ %6, %loop ]
  %3 = getelementptr [4 x i8], ptr %in, i32 %2
  %4 = load i32, ptr %3, align 4
  %5 = add i32 %1, %4
  store i32 %5, ptr %out, align 4
  %6 = add nsw i32 %2, 1
  %7 = icmp slt i32 %6, %n
  br i1 %7, label %loop, label %done

done:
  ret void
}

define internal void @just_written_so_safe_to_read(ptr addrspace(1) %sum, i32 %n, i32 %wanted) #0 {
entry:
  store i32 0, ptr addrspace(1) %sum, align 4
  %0 = load i32, ptr addrspace(1) %sum, align 4
  br label %loop

loop:
  %1 = phi i32 [ %0, %entry ], [ %5, %latch ]
  %2 = phi i32 [ 0, %entry ], [ %6, %latch ]
  %3 = icmp ult i32 %2, %wanted
  br i1 %3, label %update, label %latch

update:
  %4 = add i32 %1, %2
  store i32 %4, ptr addrspace(1) %sum, align 4
  br label %latch

latch:
  %5 = phi i32 [ %1, %loop ], [ %4, %update ]
  %6 = add nsw i32 %2, 1
  %7 = icmp slt i32 %6, %n
  br i1 %7, label %loop, label %done

done:
  ret void
}
