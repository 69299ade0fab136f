target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @paint({ [3 x float] } %palette, ptr addrspace(1) noalias %pixel, i32 %index) #0 {
entry:
  %palette.1 = alloca [12 x i8], align 4, addrspace(5)
  %0 = extractvalue { [3 x float] } %palette, 0
  %1 = extractvalue [3 x float] %0, 0
  store float %1, ptr addrspace(5) %palette.1, align 4
  %2 = extractvalue [3 x float] %0, 1
  %3 = getelementptr i8, ptr addrspace(5) %palette.1, i32 4
  store float %2, ptr addrspace(5) %3, align 4
  %4 = extractvalue [3 x float] %0, 2
  %5 = getelementptr i8, ptr addrspace(5) %palette.1, i32 8
  store float %4, ptr addrspace(5) %5, align 4
  %6 = getelementptr [4 x i8], ptr addrspace(5) %palette.1, i32 %index
  %7 = load float, ptr addrspace(5) %6, align 4
  store float %7, ptr addrspace(1) %pixel, align 4
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
