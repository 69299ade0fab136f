@tile = internal addrspace(3) global [256 x i8] undef, align 4

define ptx_kernel void @quiet(ptr addrspace(1) %table) #0 {
entry:
  %0 = load ptr, ptr addrspace(1) %table, align 8
  %1 = addrspacecast ptr %0 to ptr addrspace(1)
  store ptr %0, ptr addrspace(1) %1, align 8
  ret void
}

define ptx_kernel void @publishing(ptr addrspace(1) %table, ptr addrspace(1) %other) #0 {
entry:
  %0 = addrspacecast ptr addrspace(3) @tile to ptr
  %1 = ptrtoint ptr %0 to i64
  store i64 %1, ptr addrspace(1) %other, align 8
  %2 = load ptr, ptr addrspace(1) %table, align 8
  store i32 1, ptr %2, align 4
  ret void
}
