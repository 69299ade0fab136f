define ptx_kernel void @argument(ptr addrspace(1) %p, i32 %n, i32 %mode) #0 {
entry:
  %0 = icmp eq i32 %mode, 0
  br i1 %0, label %loop, label %loop.1

loop:
  %1 = phi i32 [ 0, %entry ], [ %6, %loop ]
  %2 = phi i32 [ 0, %entry ], [ %5, %loop ]
  %3 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %1
  %4 = load i32, ptr addrspace(1) %3, align 4
  %5 = add i32 %2, %4
  %6 = add nuw nsw i32 %1, 1
  %7 = icmp slt i32 %6, %n
  br i1 %7, label %loop, label %done

loop.1:
  %8 = phi i32 [ 0, %entry ], [ %11, %loop.1 ]
  %9 = phi i32 [ 0, %entry ], [ %10, %loop.1 ]
  %10 = add i32 %9, %8
  %11 = add nuw nsw i32 %8, 1
  %12 = icmp slt i32 %11, %n
  br i1 %12, label %loop.1, label %done

done:
  %13 = phi i32 [ %5, %loop ], [ %10, %loop.1 ]
  store i32 %13, ptr addrspace(1) %p, align 4
  ret void
}

define ptx_kernel void @threads_may_differ(ptr addrspace(1) %p, i32 %n) #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = icmp eq i32 %0, 0
  br label %loop

loop:
  %2 = phi i32 [ 0, %entry ], [ %3, %latch ]
  br i1 %1, label %write, label %latch

write:
  store volatile i32 %2, ptr addrspace(1) %p, align 4
  br label %latch

latch:
  %3 = add nsw i32 %2, 1
  %4 = icmp slt i32 %3, %n
  br i1 %4, label %loop, label %done

done:
  ret void
}
