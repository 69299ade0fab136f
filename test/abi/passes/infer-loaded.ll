; A loaded pointer is global in the kernel that stores no other address, and only there.
; passes: infer-spaces
@tile = addrspace(3) global [64 x i32] undef

define ptx_kernel void @quiet(ptr addrspace(1) %table) {
  %p = load ptr, ptr addrspace(1) %table
  store ptr %p, ptr %p
  ret void
}

define ptx_kernel void @publishing(ptr addrspace(1) %table, ptr addrspace(1) %other) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %address = ptrtoint ptr %shared to i64
  store i64 %address, ptr addrspace(1) %other
  %p = load ptr, ptr addrspace(1) %table
  store i32 1, ptr %p
  ret void
}
