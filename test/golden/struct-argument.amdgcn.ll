target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @_Z6lookup5Tablei(ptr addrspace(4) byref([80 x i8]) align 8 %table, i32 %index) #0 {
entry:
  %0 = load float, ptr addrspace(4) %table, align 8
  %1 = getelementptr i8, ptr addrspace(4) %table, i32 8
  %2 = load ptr, ptr addrspace(4) %1, align 8
  %3 = addrspacecast ptr %2 to ptr addrspace(1)
  %4 = fmul contract float %0, 2.0
  %5 = getelementptr [4 x i8], ptr addrspace(4) %table, i32 %index
  %6 = getelementptr i8, ptr addrspace(4) %5, i32 16
  %7 = load float, ptr addrspace(4) %6, align 4
  %8 = fmul contract float %4, %7
  %9 = call i32 @llvm.amdgcn.workitem.id.x()
  %10 = getelementptr [4 x i8], ptr addrspace(1) %3, i32 %9
  store float %8, ptr addrspace(1) %10, align 4
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
