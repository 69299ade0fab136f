target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @_Z5saxpyifPKfPf(i32 %n, float %a, ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %y) #0 {
entry:
  %0 = call i32 @llvm.amdgcn.workgroup.id.x()
  %1 = call i32 @hiplet.block.size.x()
  %2 = mul i32 %0, %1
  %3 = call i32 @llvm.amdgcn.workitem.id.x()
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

define internal i32 @hiplet.block.size.x() alwaysinline #0 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %field, !invariant.load !{}
  %result = zext i16 %size to i32
  ret i32 %result
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
