@tile = internal addrspace(3) global [64 x i8] undef, align 4

define internal i32 @past_another_space_and_another_field(ptr addrspace(1) %p, i32 %i, i32 %j) #0 {
entry:
  %0 = getelementptr [8 x i8], ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %0, align 4
  store i32 2, ptr addrspace(3) @tile, align 4
  %1 = getelementptr [8 x i8], ptr addrspace(1) %p, i32 %j
  %2 = getelementptr i8, ptr addrspace(1) %1, i32 4
  store i32 3, ptr addrspace(1) %2, align 4
  ret i32 1
}

define internal i32 @past_a_loop_that_writes_through_restrict(ptr %in, ptr noalias %out, ptr %end) #0 {
entry:
  %0 = load i32, ptr %in, align 4
  br label %loop

loop:
  %1 = phi ptr [ %out, %entry ], [ %2, %loop ]
  store i32 %0, ptr %1, align 4
  %2 = getelementptr i8, ptr %1, i32 4
  %3 = icmp ne ptr %2, %end
  br i1 %3, label %loop, label %done

done:
  ret i32 %0
}

define internal i32 @as_another_type(ptr %p, float %x) #0 {
entry:
  store float %x, ptr %p, align 4
  %0 = bitcast float %x to i32
  ret i32 %0
}

define internal i32 @private_memory_past_a_barrier(i32 %i) #0 {
entry:
  %a = alloca [16 x i8], align 4, addrspace(5)
  %0 = getelementptr [4 x i8], ptr addrspace(5) %a, i32 %i
  store i32 1, ptr addrspace(5) %0, align 4
  call void @hiplet.barrier()
  ret i32 1
}
