define internal void @unrolled(ptr addrspace(1) %p, i32 %row, i32 %n) #0 {
entry:
  %0 = add nuw i32 %row, 0
  %1 = zext i32 %0 to i64
  %2 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %1
  br label %loop

loop:
  %3 = phi ptr addrspace(1) [ %2, %entry ], [ %8, %loop ]
  %4 = phi i32 [ 0, %entry ], [ %6, %loop ]
  store i32 0, ptr addrspace(1) %3, align 4
  %5 = getelementptr i8, ptr addrspace(1) %3, i32 4
  store i32 1, ptr addrspace(1) %5, align 4
  %6 = add nuw i32 %4, 2
  %7 = icmp ult i32 %6, %n
  %8 = getelementptr [4 x i8], ptr addrspace(1) %3, i64 2
  br i1 %7, label %loop, label %done

done:
  ret void
}

define internal void @one_index_may_wrap_and_one_has_a_varying_stride(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %5, %loop ]
  %1 = zext i32 %0 to i64
  %2 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %1
  store i32 0, ptr addrspace(1) %2, align 4
  %3 = mul nsw i32 %0, %n
  %4 = getelementptr [4 x i8], ptr addrspace(1) %q, i32 %3
  store i32 1, ptr addrspace(1) %4, align 4
  %5 = add nsw i32 %0, 2
  %6 = icmp slt i32 %5, %n
  br i1 %6, label %loop, label %done

done:
  ret void
}
