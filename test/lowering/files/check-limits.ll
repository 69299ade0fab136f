; passes: check-limits
@table = addrspace(4) global [65536 x i8] zeroinitializer
@extra = addrspace(4) global i32 0
@first = internal addrspace(3) global [49152 x i8] undef
@second = internal addrspace(3) global [4 x i8] undef

define void @callee() {
  store i8 0, ptr addrspace(3) @second
  ret void
}

define ptx_kernel void @at_the_limits(i32 %n, ptr addrspace(101) byval([32760 x i8]) align 4 %args) {
  store i8 0, ptr addrspace(3) @first
  ret void
}

define ptx_kernel void @past_the_limits(i32 %n, ptr addrspace(101) byval([32760 x i8]) align 8 %args) {
  store i8 0, ptr addrspace(3) @first
  call void @callee()
  ret void
}
