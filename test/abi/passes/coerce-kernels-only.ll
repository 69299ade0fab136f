; Kernels get a pair of casts. A device function may be given any pointer.
; passes: coerce-pointers
; options: coerce=backend
define void @helper(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define ptx_kernel void @launched(ptr %p, i32 %n) {
  call void @helper(ptr %p)
  ret void
}
