; passes: simplify

define i32 @constant_flows_past_a_folded_branch(i32 %x) {
entry:
  switch i32 2, label %other [ i32 1, label %other i32 2, label %two ]
other:
  br label %join
two:
  br label %join
join:
  %value = phi i32 [ %x, %other ], [ 5, %two ]
  %result = add i32 %value, 1
  ret i32 %result
}

define i32 @test_is_known_only_where_its_branch_dominates(i32 %x) {
entry:
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %inside, label %join
inside:
  %again = icmp sgt i32 %x, 0
  %a = select i1 %again, i32 7, i32 8
  br label %join
join:
  %b = phi i32 [ %a, %inside ], [ 9, %entry ]
  %result = select i1 %positive, i32 %b, i32 %x
  ret i32 %result
}

define i1 @bool_variable_becomes_a_predicate(i1 %c, i1 %d) {
entry:
  br i1 %c, label %set, label %join
set:
  %byte = zext i1 %d to i8
  br label %join
join:
  %flag = phi i8 [ %byte, %set ], [ 0, %entry ]
  %result = trunc i8 %flag to i1
  ret i1 %result
}

define i32 @warp_operations_are_not_merged(i32 %x) {
  %a = call i32 @hiplet.shuffle.xor(i64 -1, i32 %x, i32 1, i32 32)
  %b = call i32 @hiplet.shuffle.xor(i64 -1, i32 %x, i32 1, i32 32)
  ret i32 %b
}
