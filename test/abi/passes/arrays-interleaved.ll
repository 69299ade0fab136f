; Two shorts share a word, and a thread's words all lie in one bank.
; passes: promote-arrays
define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %i, i32 %j) "nvvm.maxntid"="48" {
  %bins = alloca [100 x i16], align 2, addrspace(5)
  %written = getelementptr i16, ptr addrspace(5) %bins, i32 %i
  store i16 1, ptr addrspace(5) %written
  %read = getelementptr i16, ptr addrspace(5) %bins, i32 %j
  %x = load i16, ptr addrspace(5) %read
  store i16 %x, ptr addrspace(1) %out
  ret void
}
