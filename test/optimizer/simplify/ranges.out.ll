define ptx_kernel void @thread_index_is_small_and_positive(ptr %out) "nvvm.maxntid"="256" #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = lshr i32 %0, 4
  %2 = and i32 %0, 15
  %3 = add nuw nsw i32 %1, %2
  %4 = getelementptr [4 x i8], ptr %out, i32 %0
  store i32 %3, ptr %4, align 4
  ret void
}

define ptx_kernel void @global_index_may_wrap(ptr %out) #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %2 = mul i32 %0, %1
  %3 = zext i32 %2 to i64
  %4 = getelementptr [4 x i8], ptr %out, i64 %3
  %5 = sdiv i32 %2, 2
  store i32 %5, ptr %4, align 4
  ret void
}

define internal void @counters(ptr %out, i32 %n) #0 {
entry:
  br label %loop

loop:
  %0 = phi i32 [ 0, %entry ], [ %5, %loop ]
  %1 = phi i32 [ 0, %entry ], [ %6, %loop ]
  %2 = and i32 %0, 7
  %3 = srem i32 %1, 8
  %4 = add nsw i32 %2, %3
  store i32 %4, ptr %out, align 4
  %5 = add nuw nsw i32 %0, 1
  %6 = add i32 %1, 1000001
  %7 = icmp slt i32 %5, %n
  br i1 %7, label %loop, label %done

done:
  ret void
}
