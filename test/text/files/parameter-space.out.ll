@table = addrspace(4) constant [1 x i32] [i32 7], align 4

define internal i32 @first(ptr addrspace(4) %from) #0 {
entry:
  %0 = load i32, ptr addrspace(4) %from, align 4
  ret i32 %0
}

define amdgpu_kernel void @alone(ptr addrspace(4) byref([8 x i8]) align 8 %s, i1 %c, ptr %out) #0 {
entry:
  %0 = select i1 %c, ptr addrspace(4) %s, ptr addrspace(4) null
  %1 = call i32 @first(ptr addrspace(4) %0)
  store i32 %1, ptr %out, align 4
  ret void
}

define amdgpu_kernel void @mixed(ptr addrspace(4) byref([8 x i8]) align 8 %s, i1 %c, ptr %out) #0 {
entry:
  %0 = addrspacecast ptr addrspace(4) %s to ptr
  %1 = addrspacecast ptr %0 to ptr addrspace(4), !hiplet.nonnull !{}
  %2 = select i1 %c, ptr addrspace(4) %1, ptr addrspace(4) @table
  %3 = load i32, ptr addrspace(4) %2, align 4
  store i32 %3, ptr %out, align 4
  ret void
}
