; passes: share-slots

define i32 @one_after_the_other(i32 %i) {
  %a = alloca [4 x i32], addrspace(5)
  %b = alloca [4 x i64], addrspace(5)
  store volatile i32 %i, ptr addrspace(5) %a
  %x = load volatile i32, ptr addrspace(5) %a
  store volatile i32 %x, ptr addrspace(5) %b
  %y = load volatile i32, ptr addrspace(5) %b
  ret i32 %y
}

define void @each_may_last_until_the_next_iteration(i1 %again) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(5) %a
  store volatile i32 1, ptr addrspace(5) %a
  store volatile i32 %x, ptr addrspace(5) %b
  br i1 %again, label %loop, label %done
done:
  ret void
}

define i32 @address_escapes(ptr %box) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %a
  %generic = addrspacecast ptr addrspace(5) %a to ptr
  store ptr %generic, ptr %box
  store volatile i32 2, ptr addrspace(5) %b
  %pointer = load ptr, ptr %box
  %result = load i32, ptr %pointer
  ret i32 %result
}

define void @each_is_new_in_every_iteration(i1 %again) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  br label %loop
loop:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store volatile i32 1, ptr addrspace(5) %a
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store volatile i32 2, ptr addrspace(5) %b
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @one_is_older_than_the_loop(i1 %again) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) %a, i8 0, i64 4, i1 false)
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(5) %a
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store volatile i32 %x, ptr addrspace(5) %b
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @one_is_only_sometimes_new(i1 %again, i1 %fresh) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  br label %loop
loop:
  br i1 %fresh, label %fill, label %use
fill:
  call void @llvm.memset.p5.i64(ptr addrspace(5) %a, i8 0, i64 4, i1 false)
  br label %use
use:
  %x = load volatile i32, ptr addrspace(5) %a
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store volatile i32 %x, ptr addrspace(5) %b
  br i1 %again, label %loop, label %done
done:
  ret void
}

define i32 @one_is_read_on_a_way_out_of_the_loop(i1 %leave) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a
  br label %loop
loop:
  br i1 %leave, label %done, label %body
done:
  %x = load volatile i32, ptr addrspace(5) %a
  ret i32 %x
body:
  store volatile i32 2, ptr addrspace(5) %b
  br label %loop
}

define i1 @addresses_are_compared(i32 %i) {
  %a = alloca [4 x i32], addrspace(5)
  %b = alloca [4 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a
  store volatile i32 2, ptr addrspace(5) %b
  %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %same = icmp eq ptr addrspace(5) %element, %b
  ret i1 %same
}

define void @both_escape_between_their_marks(ptr %box, i1 %c) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  br label %loop
loop:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store ptr addrspace(5) %a, ptr %box
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store ptr addrspace(5) %b, ptr %box
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @one_escapes_and_may_miss_its_end(ptr %box, i1 %c) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store ptr addrspace(5) %a, ptr %box
  br i1 %c, label %end, label %next
end:
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  br label %next
next:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store ptr addrspace(5) %b, ptr %box
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  ret void
}

define void @one_escapes_after_its_end(ptr %box, i1 %c) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  store ptr addrspace(5) %a, ptr %box
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store ptr addrspace(5) %b, ptr %box
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  ret void
}

define void @one_is_compared_with_what_may_be_the_other(ptr %box, i1 %c) {
entry:
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  store ptr addrspace(5) %b, ptr %box
  %p = load volatile ptr addrspace(5), ptr %box
  %same = icmp eq ptr addrspace(5) %p, %a
  store i1 %same, ptr %box
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  ret void
}

define void @each_is_filled_with_undef_in_every_iteration(i1 %again) {
entry:
  %a = alloca [2 x i32], addrspace(5)
  %b = alloca [2 x i32], addrspace(5)
  br label %loop
loop:
  call void @llvm.memset.p5.i64(ptr addrspace(5) %a, i8 undef, i64 8, i1 false)
  store volatile i32 1, ptr addrspace(5) %a
  call void @llvm.memset.p5.i64(ptr addrspace(5) %b, i8 undef, i64 8, i1 false)
  store volatile i32 2, ptr addrspace(5) %b
  br i1 %again, label %loop, label %done
done:
  ret void
}
