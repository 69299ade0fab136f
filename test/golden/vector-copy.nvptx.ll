target datalayout = "e-p3:32:32-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @_Z6prefixPK6float4PS_(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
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

attributes #0 = { convergent nounwind "target-cpu"="sm_90" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
