target datalayout = "e-p3:32:32-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @_Z6lookup5Tablei(ptr byval([80 x i8]) align 8 "nvvm.grid_constant" %table, i32 %index) #0 {
entry:
  %table.bytes = addrspacecast ptr %table to ptr addrspace(101)
  %0 = load float, ptr addrspace(101) %table.bytes, align 8
  %1 = getelementptr i8, ptr addrspace(101) %table.bytes, i32 8
  %2 = load ptr, ptr addrspace(101) %1, align 8
  %3 = addrspacecast ptr %2 to ptr addrspace(1)
  %4 = fmul contract float %0, 2.0
  %5 = getelementptr [4 x i8], ptr addrspace(101) %table.bytes, i32 %index
  %6 = getelementptr i8, ptr addrspace(101) %5, i32 16
  %7 = load float, ptr addrspace(101) %6, align 4
  %8 = fmul contract float %4, %7
  %9 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %10 = getelementptr [4 x i8], ptr addrspace(1) %3, i32 %9
  store float %8, ptr addrspace(1) %10, align 4
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="sm_90" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
