; What other front ends write and hiplet does not: an annotated kernel, named types, byval, a table of shared addresses.
source_filename = "foreign.cu"
target triple = "nvptx64-nvidia-cuda"

%struct.Pair = type { i8, [3 x float] }

@pairs = internal addrspace(4) constant [2 x %struct.Pair] [%struct.Pair { i8 1, [3 x float] zeroinitializer }, %struct.Pair undef]
@tile = internal addrspace(3) global [4 x i32] undef
@rows = private unnamed_addr constant [1 x ptr] [ptr addrspacecast (ptr addrspace(3) @tile to ptr)]

define void @kernel(ptr noundef byval(%struct.Pair) align 4 %0, i16 signext %1) #0 {
  call void @llvm.lifetime.start.p0(ptr %0) store i8 0, ptr %0
  %3 = getelementptr inbounds %struct.Pair, ptr %0, i64 0, i32 1, i16 %1
  %4 = load atomic float, ptr %3 syncscope("cluster") acquire, align 4
  %5 = load float, ptr addrspace(4) getelementptr (%struct.Pair, ptr addrspace(4) @pairs, i64 1, i32 1, i32 2)
  %6 = tail call fast float @llvm.fmuladd.f32(float %4, float %5, float 1.000000e+00)
  %7 = load ptr, ptr @rows, !tbaa !{}
  store float %6, ptr %7
  ret void
}

attributes #0 = { convergent memory(argmem: readwrite) "frame-pointer"="all" }

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @kernel, !"kernel", i32 1}
!1 = !{ptr @kernel, !"maxntidx", i32 16, !"maxntidy", i32 8}
