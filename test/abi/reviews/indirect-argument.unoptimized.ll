target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @paint(ptr addrspace(4) byref([12 x i8]) align 4 %palette, ptr addrspace(1) noalias %pixel, i32 %index) #0 {
entry:
  %palette.1 = alloca [12 x i8], align 4, addrspace(5)
  %pixel.1 = alloca [8 x i8], align 8, addrspace(5)
  %index.1 = alloca [4 x i8], align 4, addrspace(5)
  %0 = load i32, ptr addrspace(4) %palette, align 4
  %1 = getelementptr i8, ptr addrspace(4) %palette, i32 4
  %2 = load i32, ptr addrspace(4) %1, align 4
  %3 = getelementptr i8, ptr addrspace(4) %palette, i32 8
  %4 = load i32, ptr addrspace(4) %3, align 4
  store i32 %0, ptr addrspace(5) %palette.1, align 4
  %5 = getelementptr i8, ptr addrspace(5) %palette.1, i32 4
  store i32 %2, ptr addrspace(5) %5, align 4
  %6 = getelementptr i8, ptr addrspace(5) %palette.1, i32 8
  store i32 %4, ptr addrspace(5) %6, align 4
  %7 = addrspacecast ptr addrspace(1) %pixel to ptr
  store ptr %7, ptr addrspace(5) %pixel.1, align 8
  store i32 %index, ptr addrspace(5) %index.1, align 4
  %8 = load i32, ptr addrspace(5) %index.1, align 4
  %9 = getelementptr [4 x i8], ptr addrspace(5) %palette.1, i32 %8
  %10 = load float, ptr addrspace(5) %9, align 4
  %11 = load ptr, ptr addrspace(5) %pixel.1, align 8
  store float %10, ptr %11, align 4
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
