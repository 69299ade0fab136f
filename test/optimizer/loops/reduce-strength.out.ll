define internal void @column(ptr addrspace(1) %p, i32 %column, i32 %n) #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %column
  br label %loop

loop:
  %1 = phi ptr addrspace(1) [ %0, %entry ], [ %5, %loop ]
  %2 = phi i32 [ 0, %entry ], [ %3, %loop ]
  store i32 %2, ptr addrspace(1) %1, align 4
  %3 = add nuw nsw i32 %2, 1
  %4 = icmp slt i32 %3, %n
  %5 = getelementptr [4 x i8], ptr addrspace(1) %1, i32 %n
  br i1 %4, label %loop, label %done

done:
  ret void
}

define internal void @one_index_may_wrap_and_one_is_not_always_used(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %7, %latch ]
  %1 = mul i32 %0, %n
  %2 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %1
  %3 = load i32, ptr addrspace(1) %2, align 4
  %4 = icmp ne i32 %3, 0
  br i1 %4, label %then, label %latch

then:
  %5 = add nsw i32 %0, %n
  %6 = getelementptr [4 x i8], ptr addrspace(1) %q, i32 %5
  store i32 %0, ptr addrspace(1) %6, align 4
  br label %latch

latch:
  %7 = add nuw nsw i32 %0, 1
  %8 = icmp slt i32 %7, %n
  br i1 %8, label %loop, label %done

done:
  ret void
}
