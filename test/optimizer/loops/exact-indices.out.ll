define internal void @only_the_twin_promises(ptr addrspace(1) %p, i32 %row, i32 %n) #0 {
entry:
  %0 = icmp ne i32 %n, 0
  %1 = icmp ugt i32 %n, 3
  %2 = add i32 %n, -3
  %3 = zext i32 %n to i64
  %4 = add nuw nsw i64 %3, 1
  %5 = zext i32 %row to i64
  %6 = add nuw nsw i64 %5, %3
  %7 = or i64 %4, %6
  %8 = icmp ult i64 %7, 2147483648
  %9 = select i1 %0, i1 %1, i1 false
  %10 = select i1 %9, i1 %8, i1 false
  br i1 %10, label %loop, label %loop.4

loop:
  %11 = phi i32 [ 0, %entry ], [ %27, %loop.3 ]
  %12 = add nuw nsw i32 %row, %11
  %13 = zext i32 %12 to i64
  %14 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %13
  store i32 0, ptr addrspace(1) %14, align 4
  %15 = add nuw nsw i32 %11, 1
  br label %loop.1

loop.1:
  %16 = add nuw nsw i32 %row, %15
  %17 = zext i32 %16 to i64
  %18 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %17
  store i32 0, ptr addrspace(1) %18, align 4
  %19 = add nuw nsw i32 %11, 2
  br label %loop.2

loop.2:
  %20 = add nuw nsw i32 %row, %19
  %21 = zext i32 %20 to i64
  %22 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %21
  store i32 0, ptr addrspace(1) %22, align 4
  %23 = add nuw nsw i32 %11, 3
  br label %loop.3

loop.3:
  %24 = add nuw nsw i32 %row, %23
  %25 = zext i32 %24 to i64
  %26 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %25
  store i32 0, ptr addrspace(1) %26, align 4
  %27 = add nuw nsw i32 %11, 4
  %28 = icmp ult i32 %27, %2
  br i1 %28, label %loop, label %remainder

remainder:
  %29 = icmp ult i32 %27, %n
  br i1 %29, label %loop.4, label %done

loop.4:
  %30 = phi i32 [ %34, %loop.4 ], [ %27, %remainder ], [ 0, %entry ]
  %31 = add i32 %row, %30
  %32 = zext i32 %31 to i64
  %33 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %32
  store i32 0, ptr addrspace(1) %33, align 4
  %34 = add i32 %30, 1
  %35 = icmp ult i32 %34, %n
  br i1 %35, label %loop.4, label %done, !llvm.loop !0

done:
  ret void
}

define ptx_kernel void @no_promise_beside_a_barrier(ptr addrspace(1) %p, i32 %n) #0 {
entry:
  %0 = load i32, ptr addrspace(1) %p, align 4
  %1 = icmp ne i32 %n, 0
  %2 = icmp ugt i32 %n, 3
  %3 = add i32 %n, -3
  %4 = select i1 %1, i1 %2, i1 false
  br i1 %4, label %loop, label %loop.4

loop:
  %5 = phi i32 [ 0, %entry ], [ %21, %loop.3 ]
  %6 = add i32 %0, %5
  %7 = zext i32 %6 to i64
  %8 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %7
  store i32 0, ptr addrspace(1) %8, align 4
  call void @hiplet.barrier()
  %9 = add nuw i32 %5, 1
  br label %loop.1

loop.1:
  %10 = add i32 %0, %9
  %11 = zext i32 %10 to i64
  %12 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %11
  store i32 0, ptr addrspace(1) %12, align 4
  call void @hiplet.barrier()
  %13 = add nuw i32 %5, 2
  br label %loop.2

loop.2:
  %14 = add i32 %0, %13
  %15 = zext i32 %14 to i64
  %16 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %15
  store i32 0, ptr addrspace(1) %16, align 4
  call void @hiplet.barrier()
  %17 = add nuw i32 %5, 3
  br label %loop.3

loop.3:
  %18 = add i32 %0, %17
  %19 = zext i32 %18 to i64
  %20 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %19
  store i32 0, ptr addrspace(1) %20, align 4
  call void @hiplet.barrier()
  %21 = add i32 %5, 4
  %22 = icmp ult i32 %21, %3
  br i1 %22, label %loop, label %remainder

remainder:
  %23 = icmp ult i32 %21, %n
  br i1 %23, label %loop.4, label %done

loop.4:
  %24 = phi i32 [ %28, %loop.4 ], [ %21, %remainder ], [ 0, %entry ]
  %25 = add i32 %0, %24
  %26 = zext i32 %25 to i64
  %27 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %26
  store i32 0, ptr addrspace(1) %27, align 4
  call void @hiplet.barrier()
  %28 = add i32 %24, 1
  %29 = icmp ult i32 %28, %n
  br i1 %29, label %loop.4, label %done, !llvm.loop !1

done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
