; passes: flatten-offsets
define ptx_kernel void @kernel(ptr addrspace(1) %s) {
  %first = getelementptr i8, ptr addrspace(1) %s, i32 0, !hiplet.extent !{i64 16}
  %second = getelementptr i8, ptr addrspace(1) %s, i32 16, !hiplet.extent !{i64 16}
  store i32 1, ptr addrspace(1) %first
  store i32 2, ptr addrspace(1) %second
  ret void
}
