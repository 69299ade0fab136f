define ptx_kernel void @past_the_stores_that_are_apart(ptr addrspace(1) noalias %in, ptr addrspace(1) %out, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %10, %loop ]
  %1 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %0
  %2 = load i32, ptr addrspace(1) %1, align 4
  %3 = getelementptr [4 x i8], ptr addrspace(1) %1, i32 %n
  %4 = load i32, ptr addrspace(1) %3, align 4
  %5 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %0
  store i32 %2, ptr addrspace(1) %5, align 4
  %6 = load i32, ptr addrspace(1) %out, align 4
  %7 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %6
  %8 = load i32, ptr addrspace(1) %7, align 4
  call void @hiplet.barrier()
  %9 = load i32, ptr addrspace(1) %in, align 4
  %10 = add i32 %0, %4
  %11 = icmp slt i32 %10, %8
  br i1 %11, label %loop, label %done

done:
  ret void
}
