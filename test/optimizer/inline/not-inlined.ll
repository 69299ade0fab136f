; passes: inline

define internal i32 @kept(i32 %x) noinline {
  ret i32 %x
}

define internal i32 @even(i32 %x) {
  %result = call i32 @odd(i32 %x)
  ret i32 %result
}

define internal i32 @odd(i32 %x) {
  %result = call i32 @even(i32 %x)
  ret i32 %result
}

define ptx_kernel void @kernel(ptr %p) {
  %a = call i32 @kept(i32 1)
  %b = call i32 @even(i32 %a)
  store i32 %b, ptr %p
  ret void
}
