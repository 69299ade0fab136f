target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @_Z6prefixPK15HIP_vector_typeIfLj4EEPS0_(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 {
entry:
  %0 = call i32 @llvm.amdgcn.workitem.id.x()
  %1 = getelementptr [16 x i8], ptr addrspace(1) %in, i32 %0
  %2 = load <4 x float>, ptr addrspace(1) %1, align 16
  %3 = extractelement <4 x float> %2, i32 0
  %4 = extractelement <4 x float> %2, i32 1
  %5 = extractelement <4 x float> %2, i32 2
  %6 = extractelement <4 x float> %2, i32 3
  %7 = fadd contract float %4, %3
  %8 = fadd contract float %5, %7
  %9 = fadd contract float %6, %8
  %10 = getelementptr [16 x i8], ptr addrspace(1) %out, i32 %0
  %11 = insertelement <4 x float> undef, float %3, i32 0
  %12 = insertelement <4 x float> %11, float %7, i32 1
  %13 = insertelement <4 x float> %12, float %8, i32 2
  %14 = insertelement <4 x float> %13, float %9, i32 3
  store <4 x float> %14, ptr addrspace(1) %10, align 16
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
