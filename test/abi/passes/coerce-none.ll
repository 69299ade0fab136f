; Neither an argument nor a pointer loaded from global memory is taken for global.
; passes: coerce-pointers, infer-spaces
; options: coerce=none
define ptx_kernel void @kernel(ptr %p, ptr addrspace(1) %table) {
  %q = load ptr, ptr addrspace(1) %table
  %x = load i32, ptr %q
  store i32 %x, ptr %p
  ret void
}
