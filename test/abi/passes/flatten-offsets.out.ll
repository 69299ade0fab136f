define ptx_kernel void @kernel(ptr addrspace(1) %s) #0 {
entry:
  %0 = getelementptr i8, ptr addrspace(1) %s, i32 16
  store i32 1, ptr addrspace(1) %s, align 4
  store i32 2, ptr addrspace(1) %0, align 4
  ret void
}
