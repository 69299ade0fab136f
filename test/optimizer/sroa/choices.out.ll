define internal i32 @maximum_by_reference(i32 %x, ptr %element) #0 {
entry:
  %0 = load i32, ptr %element, align 4
  %1 = icmp slt i32 %x, %0
  %2 = load i32, ptr %element, align 4
  %3 = select i1 %1, i32 %2, i32 %x
  ret i32 %3
}

define internal i32 @store_to_either(i1 %c, i32 %x) #0 {
entry:
  %0 = select i1 %c, i32 3, i32 %x
  ret i32 %0
}

define internal i32 @other_side_may_be_null(i1 %c, ptr %unknown) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %a to ptr
  store i32 2, ptr %0, align 4
  %1 = select i1 %c, ptr %unknown, ptr %0
  %2 = load i32, ptr %1, align 4
  ret i32 %2
}
