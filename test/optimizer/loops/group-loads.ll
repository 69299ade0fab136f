; passes: group-loads

define ptx_kernel void @past_the_stores_that_are_apart(ptr addrspace(1) noalias %in, ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %first = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %first, ptr addrspace(1) %to
  %further = getelementptr i32, ptr addrspace(1) %from, i32 %n
  %second = load i32, ptr addrspace(1) %further
  %may_be_written = load i32, ptr addrspace(1) %out
  %depends_on_it = getelementptr i32, ptr addrspace(1) %in, i32 %may_be_written
  %third = load i32, ptr addrspace(1) %depends_on_it
  call void @hiplet.barrier()
  %after_barrier = load i32, ptr addrspace(1) %in
  %next = add i32 %i, %second
  %go = icmp slt i32 %next, %third
  br i1 %go, label %loop, label %done
done:
  ret void
}
