define ptx_kernel void @kernel(ptr %p, ptr addrspace(1) %table) #0 {
entry:
  %0 = load ptr, ptr addrspace(1) %table, align 8
  %1 = load i32, ptr %0, align 4
  store i32 %1, ptr %p, align 4
  ret void
}
