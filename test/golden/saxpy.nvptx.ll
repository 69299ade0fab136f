target datalayout = "e-p3:32:32-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @_Z5saxpyifPKfPf(i32 %n, float %a, ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %y) #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %2 = mul i32 %0, %1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %4 = add i32 %2, %3
  %5 = icmp slt i32 %4, %n
  br i1 %5, label %then, label %endif

then:
  %6 = getelementptr [4 x i8], ptr addrspace(1) %x, i32 %4
  %7 = load float, ptr addrspace(1) %6, align 4, !invariant.load !{}
  %8 = getelementptr [4 x i8], ptr addrspace(1) %y, i32 %4
  %9 = load float, ptr addrspace(1) %8, align 4
  %10 = call float @llvm.fma.f32(float %a, float %7, float %9)
  store float %10, ptr addrspace(1) %8, align 4
  br label %endif

endif:
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="sm_90" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
