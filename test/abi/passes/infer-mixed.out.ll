@tile = internal addrspace(3) global [256 x i8] undef, align 4

define ptx_kernel void @kernel(ptr addrspace(1) %out, i1 %c) #0 {
entry:
  %0 = addrspacecast ptr addrspace(3) @tile to ptr
  %1 = addrspacecast ptr addrspace(1) %out to ptr
  %2 = select i1 %c, ptr %0, ptr %1
  store i32 1, ptr %2, align 4
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 1 %out, ptr addrspace(3) align 1 @tile, i64 64, i1 false)
  ret void
}
