@seen_by_the_host = addrspace(1) externally_initialized global [4 x i8] zeroinitializer, align 4

define internal i32 @ordinary(i32 %x) #0 {
entry:
  %0 = add i32 %x, 1
  ret i32 %0
}

define ptx_kernel void @kernel(ptr %p) #0 {
entry:
  %0 = call i32 @ordinary(i32 1)
  store i32 %0, ptr %p, align 4
  ret void
}
