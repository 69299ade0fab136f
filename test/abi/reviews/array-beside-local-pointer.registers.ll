target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @corner(ptr addrspace(3) %tile, ptr addrspace(1) %result, i32 %which) #0 {
entry:
  %0 = insertelement <4 x i32> undef, i32 -1, i32 0
  %1 = insertelement <4 x i32> %0, i32 1, i32 1
  %2 = insertelement <4 x i32> %1, i32 -8, i32 2
  %3 = insertelement <4 x i32> %2, i32 8, i32 3
  %4 = extractelement <4 x i32> %3, i32 %which
  store i32 %4, ptr addrspace(1) %result, align 4
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
