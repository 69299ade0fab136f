; Null becomes the null of its new space, and a pointer that may be null is cast back with a check.
; passes: infer-spaces
; options: arch=gfx1100
@tile = addrspace(3) global [64 x i32] undef

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i1 %c, i1 %d) {
  %first = addrspacecast ptr addrspace(3) @tile to ptr
  %maybe = select i1 %c, ptr %first, ptr null
  %p = select i1 %d, ptr %maybe, ptr undef
  %absent = icmp eq ptr %p, null
  %x = load i32, ptr %p
  %y = select i1 %absent, i32 0, i32 %x
  store i32 %y, ptr addrspace(1) %out
  store ptr %p, ptr addrspace(1) %out
  ret void
}
