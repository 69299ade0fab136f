target datalayout = "e-p3:32:32-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@_ZZ7reversePiE4tile = internal addrspace(3) global [256 x i8] undef, align 16

define ptx_kernel void @_Z7reversePi(ptr addrspace(1) %data) #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = getelementptr [4 x i8], ptr addrspace(1) %data, i32 %0
  %2 = load i32, ptr addrspace(1) %1, align 4
  %3 = getelementptr [4 x i8], ptr addrspace(3) @_ZZ7reversePiE4tile, i32 %0
  store i32 %2, ptr addrspace(3) %3, align 4
  call void @hiplet.barrier()
  %4 = sub nsw i32 63, %0
  %5 = getelementptr [4 x i8], ptr addrspace(3) @_ZZ7reversePiE4tile, i32 %4
  %6 = load i32, ptr addrspace(3) %5, align 4
  store i32 %6, ptr addrspace(1) %1, align 4
  ret void
}

define internal void @hiplet.barrier() alwaysinline #0 {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="sm_90" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
