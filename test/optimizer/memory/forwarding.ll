; passes: number-values

@tile = internal addrspace(3) global [16 x i32] undef

define i32 @past_another_space_and_another_field(ptr addrspace(1) %p, i32 %i, i32 %j) {
  %first = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %first
  store i32 2, ptr addrspace(3) @tile
  %second = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %j, i32 1
  store i32 3, ptr addrspace(1) %second
  %result = load i32, ptr addrspace(1) %first
  ret i32 %result
}

define i32 @past_a_loop_that_writes_through_restrict(ptr %in, ptr noalias %out, ptr %end) {
entry:
  %a = load i32, ptr %in
  br label %loop
loop:
  %cursor = phi ptr [ %out, %entry ], [ %next, %loop ]
  store i32 %a, ptr %cursor
  %next = getelementptr i32, ptr %cursor, i32 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  %b = load i32, ptr %in
  ret i32 %b
}

define i32 @as_another_type(ptr %p, float %x) {
  store float %x, ptr %p
  %bits = load i32, ptr %p
  ret i32 %bits
}

define i32 @private_memory_past_a_barrier(i32 %i) {
  %a = alloca [4 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 1, ptr addrspace(5) %element
  call void @hiplet.barrier()
  %result = load i32, ptr addrspace(5) %element
  ret i32 %result
}
