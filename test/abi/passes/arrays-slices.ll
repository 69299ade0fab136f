; passes: promote-arrays, infer-spaces
; options: arrays=shared arch=gfx1100
define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %i, i32 %j) "amdgpu-flat-work-group-size"="1,64" {
  %bins = alloca [8 x i32], align 4, addrspace(5)
  %written = getelementptr i32, ptr addrspace(5) %bins, i32 %i
  store i32 1, ptr addrspace(5) %written
  %read = getelementptr i32, ptr addrspace(5) %bins, i32 %j
  %x = load i32, ptr addrspace(5) %read
  store i32 %x, ptr addrspace(1) %out
  ret void
}
