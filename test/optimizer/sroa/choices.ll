; passes: simplify, sroa, simplify

define i32 @maximum_by_reference(i32 %x, ptr %element) {
  %a = alloca i32, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %a to ptr
  store i32 %x, ptr %generic
  %y = load i32, ptr %element
  %less = icmp slt i32 %x, %y
  %larger = select i1 %less, ptr %element, ptr %generic
  %result = load i32, ptr %larger
  ret i32 %result
}

define i32 @store_to_either(i1 %c, i32 %x) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store i32 2, ptr addrspace(5) %a
  store i32 3, ptr addrspace(5) %b
  %either = select i1 %c, ptr addrspace(5) %a, ptr addrspace(5) %b
  store i32 %x, ptr addrspace(5) %either
  %result = load i32, ptr addrspace(5) %b
  ret i32 %result
}

define i32 @other_side_may_be_null(i1 %c, ptr %unknown) {
  %a = alloca i32, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %a to ptr
  store i32 2, ptr %generic
  %either = select i1 %c, ptr %unknown, ptr %generic
  %result = load i32, ptr %either
  ret i32 %result
}
