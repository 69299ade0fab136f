define internal i32 @kept(i32 %x) noinline #0 {
entry:
  ret i32 %x
}

define internal i32 @even(i32 %x) #0 {
entry:
  %0 = call i32 @odd(i32 %x)
  ret i32 %0
}

define internal i32 @odd(i32 %x) #0 {
entry:
  %0 = call i32 @even(i32 %x)
  ret i32 %0
}

define ptx_kernel void @kernel(ptr %p) #0 {
entry:
  %0 = call i32 @kept(i32 1)
  %1 = call i32 @even(i32 %0)
  store i32 %1, ptr %p, align 4
  ret void
}
