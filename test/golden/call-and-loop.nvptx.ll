target datalayout = "e-p3:32:32-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@salt = addrspace(4) externally_initialized global [4 x i8] zeroinitializer, align 4

define ptx_kernel void @_Z5countPji(ptr addrspace(1) %total, i32 %rounds) #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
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
  %11 = call i32 @llvm.nvvm.mulhi.ui(i32 %10, i32 -858993459)
  %12 = lshr i32 %11, 3
  %13 = mul i32 %12, 10
  %14 = sub i32 %10, %13
  %15 = atomicrmw add ptr addrspace(1) %total, i32 %14 syncscope("device") monotonic, align 4
  ret void
}

define internal i32 @_Z3mixj(i32 %x) noinline #0 {
entry:
  %0 = lshr i32 %x, 7
  %1 = xor i32 %x, %0
  %2 = mul i32 %1, 9
  ret i32 %2
}

attributes #0 = { convergent nounwind "target-cpu"="sm_90" }

!hiplet.format = !{!1}
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = !{i32 1, !"generic-zero"}
