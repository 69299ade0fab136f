define internal i32 @constant_flows_past_a_folded_branch(i32 %x) #0 {
entry:
  br label %two

two:
  br label %join

join:
  ret i32 6
}

define internal i32 @test_is_known_only_where_its_branch_dominates(i32 %x) #0 {
entry:
  %0 = icmp sgt i32 %x, 0
  br i1 %0, label %inside, label %join

inside:
  br label %join

join:
  %1 = phi i32 [ 7, %inside ], [ 9, %entry ]
  %2 = select i1 %0, i32 %1, i32 %x
  ret i32 %2
}

define internal i1 @bool_variable_becomes_a_predicate(i1 %c, i1 %d) #0 {
entry:
  br i1 %c, label %set, label %join

set:
  br label %join

join:
  %0 = phi i1 [ %d, %set ], [ false, %entry ]
  ret i1 %0
}

define internal i32 @warp_operations_are_not_merged(i32 %x) #0 {
entry:
  %0 = call i32 @hiplet.shuffle.xor(i64 -1, i32 %x, i32 1, i32 32)
  %1 = call i32 @hiplet.shuffle.xor(i64 -1, i32 %x, i32 1, i32 32)
  ret i32 %1
}
