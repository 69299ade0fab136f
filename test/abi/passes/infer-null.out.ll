@tile = internal addrspace(3) global [256 x i8] undef, align 4

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i1 %c, i1 %d) #0 {
entry:
  %0 = select i1 %c, ptr addrspace(3) @tile, ptr addrspace(3) inttoptr (i32 -1 to ptr addrspace(3))
  %1 = select i1 %d, ptr addrspace(3) %0, ptr addrspace(3) undef
  %2 = addrspacecast ptr addrspace(3) %1 to ptr
  %3 = icmp eq ptr addrspace(3) %1, inttoptr (i32 -1 to ptr addrspace(3))
  %4 = load i32, ptr addrspace(3) %1, align 4
  %5 = select i1 %3, i32 0, i32 %4
  store i32 %5, ptr addrspace(1) %out, align 4
  store ptr %2, ptr addrspace(1) %out, align 8
  ret void
}
