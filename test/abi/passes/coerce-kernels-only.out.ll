define internal void @helper(ptr %p) #0 {
entry:
  store i32 1, ptr %p, align 4
  ret void
}

define ptx_kernel void @launched(ptr %p, i32 %n) #0 {
entry:
  %0 = addrspacecast ptr %p to ptr addrspace(1)
  %1 = addrspacecast ptr addrspace(1) %0 to ptr
  call void @helper(ptr %1)
  ret void
}
