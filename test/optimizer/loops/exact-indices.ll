; passes: unroll-partially, simplify

define void @only_the_twin_promises(ptr addrspace(1) %p, i32 %row, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add i32 %row, %k
  %wide = zext i32 %index to i64
  %element = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  store i32 0, ptr addrspace(1) %element
  %next = add i32 %k, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; %row may differ between threads, so a test of it would send them to different barriers.
define ptx_kernel void @no_promise_beside_a_barrier(ptr addrspace(1) %p, i32 %n) {
entry:
  %row = load i32, ptr addrspace(1) %p
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add i32 %row, %k
  %wide = zext i32 %index to i64
  %element = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  store i32 0, ptr addrspace(1) %element
  call void @hiplet.barrier()
  %next = add i32 %k, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

declare void @hiplet.barrier()
