define internal i32 @unsigned_counter(ptr addrspace(1) %p, i32 %start, i32 %n) #0 {
entry:
  %0 = sub i32 %n, %start
  %1 = icmp ult i32 %start, %n
  %2 = icmp ugt i32 %0, 3
  %3 = add i32 %n, -3
  %4 = select i1 %1, i1 %2, i1 false
  br i1 %4, label %loop, label %loop.1

loop:
  %5 = phi i32 [ %start, %entry ], [ %20, %loop ]
  %6 = phi i32 [ 0, %entry ], [ %19, %loop ]
  %7 = zext i32 %5 to i64
  %8 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %7
  %9 = load i32, ptr addrspace(1) %8, align 4
  %10 = add i32 %6, %9
  %11 = getelementptr i8, ptr addrspace(1) %8, i32 4
  %12 = load i32, ptr addrspace(1) %11, align 4
  %13 = add i32 %10, %12
  %14 = getelementptr i8, ptr addrspace(1) %8, i32 8
  %15 = load i32, ptr addrspace(1) %14, align 4
  %16 = add i32 %13, %15
  %17 = getelementptr i8, ptr addrspace(1) %8, i32 12
  %18 = load i32, ptr addrspace(1) %17, align 4
  %19 = add i32 %16, %18
  %20 = add i32 %5, 4
  %21 = icmp ult i32 %20, %3
  br i1 %21, label %loop, label %remainder

remainder:
  %22 = icmp ult i32 %20, %n
  br i1 %22, label %loop.1, label %done

loop.1:
  %23 = phi i32 [ %29, %loop.1 ], [ %20, %remainder ], [ %start, %entry ]
  %24 = phi i32 [ %28, %loop.1 ], [ %19, %remainder ], [ 0, %entry ]
  %25 = zext i32 %23 to i64
  %26 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %25
  %27 = load i32, ptr addrspace(1) %26, align 4
  %28 = add i32 %24, %27
  %29 = add i32 %23, 1
  %30 = icmp ult i32 %29, %n
  br i1 %30, label %loop.1, label %done, !llvm.loop !0

done:
  %31 = phi i32 [ %19, %remainder ], [ %28, %loop.1 ]
  ret i32 %31
}

define internal void @barrier_is_not_copied(i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %1, %loop ]
  call void @hiplet.barrier()
  %1 = add nuw nsw i32 %0, 1
  %2 = icmp slt i32 %1, %n
  br i1 %2, label %loop, label %done

done:
  ret void
}

define internal void @variable_step_with_nothing_to_overlap(ptr addrspace(1) %p, i32 %step, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %4, %loop ]
  %1 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %0
  %2 = load i32, ptr addrspace(1) %1, align 4
  %3 = mul i32 %2, %2
  store i32 %3, ptr addrspace(1) %1, align 4
  %4 = add i32 %0, %step
  %5 = icmp slt i32 %4, %n
  br i1 %5, label %loop, label %done

done:
  ret void
}

define ptx_kernel void @barrier_with_one_count_for_all(i32 %n, ptr addrspace(3) %p) #0 {
entry:
  %0 = icmp sgt i32 %n, 0
  %1 = icmp ugt i32 %n, 3
  %2 = add i32 %n, -3
  %3 = select i1 %0, i1 %1, i1 false
  br i1 %3, label %loop, label %loop.1

loop:
  %4 = phi i32 [ 0, %entry ], [ %5, %loop ]
  store i32 0, ptr addrspace(3) %p, align 4
  call void @hiplet.barrier()
  store i32 1, ptr addrspace(3) %p, align 4
  call void @hiplet.barrier()
  store i32 0, ptr addrspace(3) %p, align 4
  call void @hiplet.barrier()
  store i32 1, ptr addrspace(3) %p, align 4
  call void @hiplet.barrier()
  %5 = add nuw nsw i32 %4, 4
  %6 = icmp slt i32 %5, %2
  br i1 %6, label %loop, label %remainder

remainder:
  %7 = icmp slt i32 %5, %n
  br i1 %7, label %loop.1, label %done

loop.1:
  %8 = phi i32 [ %10, %loop.1 ], [ %5, %remainder ], [ 0, %entry ]
  %9 = and i32 %8, 1
  store i32 %9, ptr addrspace(3) %p, align 4
  call void @hiplet.barrier()
  %10 = add nuw nsw i32 %8, 1
  %11 = icmp slt i32 %10, %n
  br i1 %11, label %loop.1, label %done, !llvm.loop !1

done:
  ret void
}

define internal void @test_is_on_a_load(ptr addrspace(1) %p, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi ptr addrspace(1) [ %p, %entry ], [ %1, %loop ]
  %1 = getelementptr i8, ptr addrspace(1) %0, i32 4
  %2 = load i32, ptr addrspace(1) %1, align 4
  %3 = icmp slt i32 %2, %n
  br i1 %3, label %loop, label %done

done:
  ret void
}

define internal i32 @known_count_goes_further(i32 %seed) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %18, %loop ]
  %1 = phi i32 [ %seed, %entry ], [ %17, %loop ]
  %2 = mul i32 %1, %1
  %3 = mul i32 %2, %2
  %4 = mul i32 %3, %3
  %5 = mul i32 %4, %4
  %6 = mul i32 %5, %5
  %7 = mul i32 %6, %6
  %8 = mul i32 %7, %7
  %9 = mul i32 %8, %8
  %10 = mul i32 %9, %9
  %11 = mul i32 %10, %10
  %12 = mul i32 %11, %11
  %13 = mul i32 %12, %12
  %14 = mul i32 %13, %13
  %15 = mul i32 %14, %14
  %16 = mul i32 %15, %15
  %17 = mul i32 %16, %16
  %18 = add nuw nsw i32 %0, 16
  %19 = icmp slt i32 %18, 985
  br i1 %19, label %loop, label %remainder

remainder:
  %20 = icmp slt i32 %18, 1000
  br i1 %20, label %loop.1, label %done

loop.1:
  %21 = phi i32 [ %24, %loop.1 ], [ %18, %remainder ]
  %22 = phi i32 [ %23, %loop.1 ], [ %17, %remainder ]
  %23 = mul i32 %22, %22
  %24 = add nuw nsw i32 %21, 1
  %25 = icmp slt i32 %24, 1000
  br i1 %25, label %loop.1, label %done, !llvm.loop !2

done:
  %26 = phi i32 [ %17, %remainder ], [ %23, %loop.1 ]
  ret i32 %26
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.disable"}}
