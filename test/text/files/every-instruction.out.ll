@table = internal addrspace(4) constant [3 x i32] [i32 1, i32 2, i32 3], align 4
@tile = internal addrspace(3) global [256 x i8] undef, align 16
@dynamic = external addrspace(3) global [0 x i8], align 4
@cursor = addrspace(1) externally_initialized global ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 4), align 8

define internal { i32, float } @pair(i32 %n) noinline #0 {
entry:
  %0 = insertvalue { i32, float } undef, i32 %n, 0
  %1 = insertvalue { i32, float } %0, float 1.5, 1
  ret { i32, float } %1
}

define ptx_kernel void @kernel(ptr addrspace(101) byval([40 x i8]) align 8 %args, ptr noalias %out, i32 %n) "nvvm.maxntid"="128" #0 {
entry:
  %0 = insertelement <2 x float> undef, float 0.0, i32 0
  %1 = insertelement <2 x float> %0, float 0.0, i32 1
  %copy = alloca [40 x i8], align 8, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 8 %copy, ptr addrspace(101) align 8 %args, i64 40, i1 false)
  call void @llvm.memset.p3.i64(ptr addrspace(3) align 16 @tile, i8 0, i64 256, i1 false)
  %2 = getelementptr i8, ptr addrspace(5) %copy, i32 4, !hiplet.extent !{i64 32}
  %3 = addrspacecast ptr addrspace(5) %2 to ptr, !hiplet.nonnull !{}
  %4 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop

loop:
  %5 = phi i32 [ 0, %entry ], [ %11, %loop ]
  %6 = phi float [ -0.0, %entry ], [ %10, %loop ]
  %7 = getelementptr [4 x i8], ptr %3, i32 %5
  %8 = load volatile float, ptr %7, align 4
  %9 = fmul contract float %8, 0.10000000149011612, !hiplet.ftz !{}
  %10 = call float @llvm.nvvm.fma.rz.f(float %9, float %8, float %6)
  %11 = add nsw i32 %5, 1
  %12 = icmp slt i32 %11, %n
  br i1 %12, label %loop, label %choose, !llvm.loop !0

choose:
  call void @hiplet.barrier()
  switch i32 %4, label %done [
    i32 0, label %swap
    i32 1, label %done
  ]

swap:
  %13 = call { i32, float } @pair(i32 %n)
  %14 = extractvalue { i32, float } %13, 0
  %pair = cmpxchg ptr %out, i32 0, i32 %14 syncscope("device") monotonic monotonic, align 4
  %15 = extractvalue { i32, i1 } %pair, 0
  %16 = atomicrmw add ptr %out, i32 %15 syncscope("block") monotonic, align 4
  fence seq_cst
  %17 = call i32 asm "mov.u32 $0, %laneid;", "=r"() memory(none)
  br label %done

done:
  %18 = phi i32 [ 0, %choose ], [ 0, %choose ], [ %17, %swap ]
  %19 = insertelement <2 x float> %1, float %10, i32 %18
  store <2 x float> %19, ptr %out, align 8
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
