target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @mark(ptr %flag) #0 {
entry:
  %flag.1 = alloca [8 x i8], align 8, addrspace(5)
  %on = alloca [2 x i8], align 2, addrspace(5)
  %source = alloca [8 x i8], align 8, addrspace(5)
  store ptr %flag, ptr addrspace(5) %flag.1, align 8
  store i16 1, ptr addrspace(5) %on, align 2
  %0 = addrspacecast ptr addrspace(5) %on to ptr
  store ptr %0, ptr addrspace(5) %source, align 8
  %1 = load ptr, ptr addrspace(5) %source, align 8
  %2 = load i16, ptr %1, align 2
  %3 = load ptr, ptr addrspace(5) %flag.1, align 8
  store i16 %2, ptr %3, align 2
  ret void
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!0}
!0 = !{i32 1, !"generic-zero"}
