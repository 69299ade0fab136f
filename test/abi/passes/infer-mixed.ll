; Neither side of a select of two spaces is rewritten, though each side's own accesses are.
; passes: infer-spaces
@tile = addrspace(3) global [64 x i32] undef

define ptx_kernel void @kernel(ptr addrspace(1) %out, i1 %c) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %global = addrspacecast ptr addrspace(1) %out to ptr
  %p = select i1 %c, ptr %shared, ptr %global
  store i32 1, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %global, ptr %shared, i64 64, i1 false)
  ret void
}
