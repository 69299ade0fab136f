; passes: inline-always, dead-symbols

@unused = internal addrspace(1) global i32 0
@seen_by_the_host = addrspace(1) global i32 0

define internal i32 @forced(i32 %x) alwaysinline {
  %result = add i32 %x, 1
  ret i32 %result
}

define internal i32 @ordinary(i32 %x) {
  %result = call i32 @forced(i32 %x)
  ret i32 %result
}

define internal void @never_called() {
  store i32 1, ptr addrspace(1) @unused
  ret void
}

define ptx_kernel void @kernel(ptr %p) {
  %a = call i32 @ordinary(i32 1)
  store i32 %a, ptr %p
  ret void
}
