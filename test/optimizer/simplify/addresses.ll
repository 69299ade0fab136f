; passes: simplify

@table = internal addrspace(1) constant [3 x i32] [i32 10, i32 20, i32 30]
@tunable = addrspace(4) externally_initialized global [1 x i32] [i32 5]
@tile = internal addrspace(3) global [16 x i32] undef

define i32 @only_what_the_host_cannot_write_folds() {
  %second = getelementptr i32, ptr addrspace(1) @table, i32 1
  %a = load i32, ptr addrspace(1) %second
  %b = load i32, ptr addrspace(4) @tunable
  %sum = add i32 %a, %b
  ret i32 %sum
}

define ptr @offsets_merge_but_keep_an_extent(ptr %p) {
  %a = getelementptr i32, ptr %p, i64 2
  %member = getelementptr i8, ptr %a, i32 4, !hiplet.extent !{i64 32}
  %b = getelementptr i32, ptr %member, i32 1
  %c = getelementptr i32, ptr %b, i32 1
  ret ptr %c
}

define i1 @first_shared_variable_is_not_null() {
  %generic = addrspacecast ptr addrspace(3) @tile to ptr
  %null = icmp eq ptr %generic, null
  ret i1 %null
}

define ptr @round_trip_that_names_a_space_stays(ptr %p) {
  %global = addrspacecast ptr %p to ptr addrspace(1)
  %generic = addrspacecast ptr addrspace(1) %global to ptr
  ret ptr %generic
}

define ptr addrspace(1) @constant_leaves_an_index(ptr addrspace(1) %p, i32 %i) {
  %next = add nsw i32 %i, 1
  %element = getelementptr i32, ptr addrspace(1) %p, i32 %next
  ret ptr addrspace(1) %element
}

define ptr addrspace(1) @constant_stays_in_an_index_that_may_wrap(ptr addrspace(1) %p, i32 %i) {
  %next = add nsw i32 %i, 1
  %wide = zext i32 %next to i64
  %element = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  ret ptr addrspace(1) %element
}

define i32 @choice_that_may_be_misaligned(i1 %aligned) {
  %word = alloca i32, addrspace(5)
  %bytes = alloca [4 x i8], align 1, addrspace(5)
  %chosen = select i1 %aligned, ptr addrspace(5) %word, ptr addrspace(5) %bytes
  %value = load i32, ptr addrspace(5) %chosen, align 4
  ret i32 %value
}
