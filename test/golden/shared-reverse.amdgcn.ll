target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@_ZZ7reversePiE4tile = internal addrspace(3) global [256 x i8] undef, align 16

define amdgpu_kernel void @_Z7reversePi(ptr addrspace(1) %data) #0 {
entry:
  %0 = call i32 @llvm.amdgcn.workitem.id.x()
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
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
