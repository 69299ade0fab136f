@table = addrspace(4) externally_initialized global [65536 x i8] zeroinitializer, align 1
@extra = addrspace(4) externally_initialized global [4 x i8] zeroinitializer, align 4
@first = internal addrspace(3) global [49152 x i8] undef, align 1
@second = internal addrspace(3) global [4 x i8] undef, align 1

define internal void @callee() #0 {
entry:
  store i8 0, ptr addrspace(3) @second, align 1
  ret void
}

define ptx_kernel void @at_the_limits(i32 %n, ptr addrspace(101) byval([32760 x i8]) align 4 %args) #0 {
entry:
  store i8 0, ptr addrspace(3) @first, align 1
  ret void
}

define ptx_kernel void @past_the_limits(i32 %n, ptr addrspace(101) byval([32760 x i8]) align 8 %args) #0 {
entry:
  store i8 0, ptr addrspace(3) @first, align 1
  call void @callee()
  ret void
}
; error at line 17: this kernel's parameters take 32768 bytes, and sm_90 allows 32764
; error at line 17: this kernel's __shared__ variables take 49156 bytes, and sm_90 allows 49152
; error at line 2: the __constant__ variables of this file take 65540 bytes, and sm_90 allows 65536
