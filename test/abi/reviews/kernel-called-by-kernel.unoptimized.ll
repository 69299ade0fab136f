target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @clear(ptr addrspace(1) %cell) #0 {
entry:
  %cell.1 = alloca [8 x i8], align 8, addrspace(5)
  store ptr addrspace(1) %cell, ptr addrspace(5) %cell.1, align 8
  %0 = load ptr addrspace(1), ptr addrspace(5) %cell.1, align 8
  store i32 0, ptr addrspace(1) %0, align 4
  ret void
}

define amdgpu_kernel void @clear_next(ptr addrspace(1) %cell) #0 {
entry:
  %cell.1 = alloca [8 x i8], align 8, addrspace(5)
  store ptr addrspace(1) %cell, ptr addrspace(5) %cell.1, align 8
  %0 = load ptr addrspace(1), ptr addrspace(5) %cell.1, align 8
  %1 = getelementptr [4 x i8], ptr addrspace(1) %0, i32 1
  call void @_Z5clearPi(ptr addrspace(1) %1)
  ret void
}

define internal void @_Z5clearPi(ptr addrspace(1) %cell) #0 {
entry:
  %cell.1 = alloca [8 x i8], align 8, addrspace(5)
  store ptr addrspace(1) %cell, ptr addrspace(5) %cell.1, align 8
  %0 = load ptr addrspace(1), ptr addrspace(5) %cell.1, align 8
  store i32 0, ptr addrspace(1) %0, align 4
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
