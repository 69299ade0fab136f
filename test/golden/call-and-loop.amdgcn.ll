target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@salt = addrspace(4) externally_initialized global [4 x i8] zeroinitializer, align 4

define amdgpu_kernel void @_Z5countPji(ptr addrspace(1) %total, i32 %rounds) #0 {
entry:
  %0 = call i32 @llvm.amdgcn.workitem.id.x()
  %1 = icmp sgt i32 %rounds, 0
  br i1 %1, label %preheader, label %done

preheader:
  %2 = load i32, ptr addrspace(4) @salt, align 4
  %3 = mul i32 %2, 3
  br label %body

body:
  %4 = phi i32 [ %7, %body ], [ %0, %preheader ]
  %5 = phi i32 [ %8, %body ], [ 0, %preheader ]
  %6 = add i32 %4, %3
  %7 = call i32 @_Z3mixj(i32 %6), !hiplet.pure !{}
  %8 = add nuw nsw i32 %5, 1
  %9 = icmp slt i32 %8, %rounds
  br i1 %9, label %body, label %done, !llvm.loop !0

done:
  %10 = phi i32 [ %0, %entry ], [ %7, %body ]
  %11 = call i32 @hiplet.umulhi.i32(i32 %10, i32 -858993459)
  %12 = lshr i32 %11, 3
  %13 = mul i32 %12, 10
  %14 = sub i32 %10, %13
  %15 = atomicrmw add ptr addrspace(1) %total, i32 %14 syncscope("agent") monotonic, align 4
  ret void
}

define internal i32 @_Z3mixj(i32 %x) noinline #0 {
entry:
  %0 = lshr i32 %x, 7
  %1 = xor i32 %x, %0
  %2 = mul i32 %1, 9
  ret i32 %2
}

define internal i32 @hiplet.umulhi.i32(i32 %a, i32 %b) alwaysinline #0 {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %high = lshr i64 %product, 32
  %result = trunc i64 %high to i32
  ret i32 %result
}

attributes #0 = { convergent nounwind "target-cpu"="gfx1100" }

!hiplet.format = !{!1}
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = !{i32 1, !"generic-zero"}
