define i64 @warp_operations(i32 %mask, i32 %value, i32 %width) {
  %lanes = zext i32 %mask to i64
  %down = call i32 @hiplet.shuffle.down(i64 4294967295, i32 %value, i32 1, i32 32)
  %up = call i32 @hiplet.shuffle.up(i64 %lanes, i32 %down, i32 2, i32 8)
  %picked = call i32 @hiplet.shuffle.index(i64 %lanes, i32 %up, i32 %value, i32 %width)
  %active = call i64 @hiplet.warp.active()
  %same = call i64 @hiplet.warp.match.i32(i64 %active, i32 %picked)
  call void @hiplet.warp.barrier(i64 %same)
  %any = call i1 @hiplet.barrier.or(i1 true)
  %ballot = call i64 @hiplet.warp.ballot(i64 %lanes, i1 %any)
  ret i64 %ballot
}
