; passes: inline

define internal i32 @twice(i32 %x) {
  %copy = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %copy
  %value = load i32, ptr addrspace(5) %copy
  %result = add i32 %value, %value
  ret i32 %result
}

define internal i32 @first_or_zero(ptr %p, i1 %empty) {
entry:
  br i1 %empty, label %none, label %some
none:
  ret i32 0
some:
  %value = load i32, ptr %p
  %result = call i32 @twice(i32 %value)
  ret i32 %result
}

define ptx_kernel void @kernel(ptr %p, i1 %empty) {
  %a = call i32 @first_or_zero(ptr %p, i1 %empty)
  %b = call i32 @twice(i32 %a)
  store i32 %b, ptr %p
  ret void
}
