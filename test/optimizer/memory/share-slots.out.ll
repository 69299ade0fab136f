define internal i32 @one_after_the_other(i32 %i) #0 {
entry:
  %a = alloca [32 x i8], align 8, addrspace(5)
  store volatile i32 %i, ptr addrspace(5) %a, align 4
  %0 = load volatile i32, ptr addrspace(5) %a, align 4
  store volatile i32 %0, ptr addrspace(5) %a, align 4
  %1 = load volatile i32, ptr addrspace(5) %a, align 4
  ret i32 %1
}

define internal void @each_may_last_until_the_next_iteration(i1 %again) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  br label %loop

loop:
  %0 = load volatile i32, ptr addrspace(5) %a, align 4
  store volatile i32 1, ptr addrspace(5) %a, align 4
  store volatile i32 %0, ptr addrspace(5) %b, align 4
  br i1 %again, label %loop, label %done

done:
  ret void
}

define internal i32 @address_escapes(ptr %box) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  store i32 1, ptr addrspace(5) %a, align 4
  %0 = addrspacecast ptr addrspace(5) %a to ptr
  store ptr %0, ptr %box, align 8
  store volatile i32 2, ptr addrspace(5) %b, align 4
  %1 = load ptr, ptr %box, align 8
  %2 = load i32, ptr %1, align 4
  ret i32 %2
}

define internal void @each_is_new_in_every_iteration(i1 %again) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  br label %loop

loop:
  store volatile i32 1, ptr addrspace(5) %a, align 4
  store volatile i32 2, ptr addrspace(5) %a, align 4
  br i1 %again, label %loop, label %done

done:
  ret void
}

define internal void @one_is_older_than_the_loop(i1 %again) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 1 %a, i8 0, i64 4, i1 false)
  br label %loop

loop:
  %0 = load volatile i32, ptr addrspace(5) %a, align 4
  store volatile i32 %0, ptr addrspace(5) %b, align 4
  br i1 %again, label %loop, label %done

done:
  ret void
}

define internal void @one_is_only_sometimes_new(i1 %again, i1 %fresh) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  br label %loop

loop:
  br i1 %fresh, label %fill, label %use

fill:
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 1 %a, i8 0, i64 4, i1 false)
  br label %use

use:
  %0 = load volatile i32, ptr addrspace(5) %a, align 4
  store volatile i32 %0, ptr addrspace(5) %b, align 4
  br i1 %again, label %loop, label %done

done:
  ret void
}

define internal i32 @one_is_read_on_a_way_out_of_the_loop(i1 %leave) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a, align 4
  br label %loop

loop:
  br i1 %leave, label %done, label %body

done:
  %0 = load volatile i32, ptr addrspace(5) %a, align 4
  ret i32 %0

body:
  store volatile i32 2, ptr addrspace(5) %b, align 4
  br label %loop
}

define internal i1 @addresses_are_compared(i32 %i) #0 {
entry:
  %a = alloca [16 x i8], align 4, addrspace(5)
  %b = alloca [16 x i8], align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a, align 4
  store volatile i32 2, ptr addrspace(5) %b, align 4
  %0 = getelementptr [4 x i8], ptr addrspace(5) %a, i32 %i
  %1 = icmp eq ptr addrspace(5) %0, %b
  ret i1 %1
}

define internal void @both_escape_between_their_marks(ptr %box, i1 %c) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  br label %loop

loop:
  store ptr addrspace(5) %a, ptr %box, align 8
  store ptr addrspace(5) %a, ptr %box, align 8
  br i1 %c, label %loop, label %done

done:
  ret void
}

define internal void @one_escapes_and_may_miss_its_end(ptr %box, i1 %c) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  store ptr addrspace(5) %a, ptr %box, align 8
  br i1 %c, label %end, label %next

end:
  br label %next

next:
  store ptr addrspace(5) %b, ptr %box, align 8
  ret void
}

define internal void @one_escapes_after_its_end(ptr %box, i1 %c) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  store ptr addrspace(5) %a, ptr %box, align 8
  store ptr addrspace(5) %b, ptr %box, align 8
  ret void
}

define internal void @one_is_compared_with_what_may_be_the_other(ptr %box, i1 %c) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %b = alloca [4 x i8], align 4, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %a, align 4
  store ptr addrspace(5) %b, ptr %box, align 8
  %0 = load volatile ptr addrspace(5), ptr %box, align 8
  %1 = icmp eq ptr addrspace(5) %0, %a
  store i1 %1, ptr %box, align 1
  ret void
}

define internal void @each_is_filled_with_undef_in_every_iteration(i1 %again) #0 {
entry:
  %a = alloca [8 x i8], align 4, addrspace(5)
  br label %loop

loop:
  store volatile i32 1, ptr addrspace(5) %a, align 4
  store volatile i32 2, ptr addrspace(5) %a, align 4
  br i1 %again, label %loop, label %done

done:
  ret void
}
