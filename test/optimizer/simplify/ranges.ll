; passes: simplify

define ptx_kernel void @thread_index_is_small_and_positive(ptr %out) "nvvm.maxntid"="256" {
  %t = call i32 @hiplet.thread.id.x()
  %row = sdiv i32 %t, 16
  %column = srem i32 %t, 16
  %same = urem i32 %t, 256
  %sum = add i32 %row, %column
  %wide = zext i32 %same to i64
  %element = getelementptr i32, ptr %out, i64 %wide
  %inside = icmp slt i32 %t, 256
  %value = select i1 %inside, i32 %sum, i32 0
  store i32 %value, ptr %element
  ret void
}

define ptx_kernel void @global_index_may_wrap(ptr %out) {
  %block = call i32 @hiplet.block.id.x()
  %size = call i32 @hiplet.block.size.x()
  %first = mul i32 %block, %size
  %wide = zext i32 %first to i64
  %element = getelementptr i32, ptr %out, i64 %wide
  %half = sdiv i32 %first, 2
  store i32 %half, ptr %element
  ret void
}

define void @counters(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %safe = phi i32 [ 0, %entry ], [ %safe.next, %loop ]
  %wraps = phi i32 [ 0, %entry ], [ %wraps.next, %loop ]
  %a = srem i32 %safe, 8
  %b = srem i32 %wraps, 8
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  %safe.next = add nsw i32 %safe, 1
  %wraps.next = add i32 %wraps, 1000001
  %more = icmp slt i32 %safe.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
