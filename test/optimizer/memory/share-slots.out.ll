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
