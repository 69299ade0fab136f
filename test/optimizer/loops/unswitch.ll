; passes: unswitch-loops

define ptx_kernel void @argument(ptr addrspace(1) %p, i32 %n, i32 %mode) {
entry:
  %flag = icmp eq i32 %mode, 0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  br i1 %flag, label %read, label %latch
read:
  %element = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %value = load i32, ptr addrspace(1) %element
  br label %latch
latch:
  %term = phi i32 [ %value, %read ], [ %i, %loop ]
  %more = add i32 %sum, %term
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  store i32 %more, ptr addrspace(1) %p
  ret void
}

define ptx_kernel void @threads_may_differ(ptr addrspace(1) %p, i32 %n) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %flag = icmp eq i32 %thread, 0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %flag, label %write, label %latch
write:
  store volatile i32 %i, ptr addrspace(1) %p
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
