@table = internal addrspace(1) constant [3 x i32] [i32 10, i32 20, i32 30], align 4
@tunable = addrspace(4) externally_initialized global [1 x i32] [i32 5], align 4
@tile = internal addrspace(3) global [64 x i8] undef, align 4

define internal i32 @only_what_the_host_cannot_write_folds() #0 {
entry:
  %0 = load i32, ptr addrspace(4) @tunable, align 4
  %1 = add i32 %0, 20
  ret i32 %1
}

define internal ptr @offsets_merge_but_keep_an_extent(ptr %p) #0 {
entry:
  %0 = getelementptr i8, ptr %p, i32 12, !hiplet.extent !{i64 32}
  %1 = getelementptr i8, ptr %0, i32 8
  ret ptr %1
}

define internal i1 @first_shared_variable_is_not_null() #0 {
entry:
  ret i1 false
}

define internal ptr @round_trip_that_names_a_space_stays(ptr %p) #0 {
entry:
  %0 = addrspacecast ptr %p to ptr addrspace(1)
  %1 = addrspacecast ptr addrspace(1) %0 to ptr
  ret ptr %1
}

define internal ptr addrspace(1) @constant_leaves_an_index(ptr addrspace(1) %p, i32 %i) #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %i
  %1 = getelementptr i8, ptr addrspace(1) %0, i32 4
  ret ptr addrspace(1) %1
}

define internal ptr addrspace(1) @constant_stays_in_an_index_that_may_wrap(ptr addrspace(1) %p, i32 %i) #0 {
entry:
  %0 = add nsw i32 %i, 1
  %1 = zext i32 %0 to i64
  %2 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %1
  ret ptr addrspace(1) %2
}

define internal i32 @choice_that_may_be_misaligned(i1 %aligned) #0 {
entry:
  %word = alloca [4 x i8], align 4, addrspace(5)
  %bytes = alloca [4 x i8], align 1, addrspace(5)
  %0 = select i1 %aligned, ptr addrspace(5) %word, ptr addrspace(5) %bytes
  %1 = load i32, ptr addrspace(5) %0, align 4
  ret i32 %1
}
