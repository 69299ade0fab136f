; Each kind of instruction, as a person would write it.
@table = internal addrspace(4) constant [3 x i32] [i32 1, i32 2, i32 3]
@tile = addrspace(3) global [64 x float] undef, align 16
@dynamic = external addrspace(3) global [0 x float]
@cursor = addrspace(1) global ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 4)

define { i32, float } @pair(i32 %n) noinline {
  %half = insertvalue { i32, float } undef, i32 %n, 0
  %whole = insertvalue { i32, float } %half, float 1.5, 1
  ret { i32, float } %whole
}

define ptx_kernel void @kernel(ptr addrspace(101) byval([40 x i8]) align 8 %args, ptr noalias %out, i32 %n) "nvvm.maxntid"="128" {
entry:
  %copy = alloca [40 x i8], align 8, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 8 %copy, ptr addrspace(101) align 8 %args, i64 40, i1 false)
  call void @llvm.memset.p3.i64(ptr addrspace(3) align 16 @tile, i8 0, i64 256, i1 false)
  %array = getelementptr i8, ptr addrspace(5) %copy, i32 4, !hiplet.extent !{i64 32}
  %generic = addrspacecast ptr addrspace(5) %array to ptr, !hiplet.nonnull !{}
  %id = call i32 @hiplet.thread.id.x()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ -0.0, %entry ], [ %more, %loop ]
  %element = getelementptr float, ptr %generic, i32 %i
  %x = load volatile float, ptr %element
  %scaled = fmul contract float %x, 0.1, !hiplet.ftz !{}
  %more = call float @hiplet.fma.zero.f32(float %scaled, float %x, float %sum)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %choose, !llvm.loop !0

choose:
  call void @hiplet.barrier()
  switch i32 %id, label %done [ i32 0, label %swap  i32 1, label %done ]

swap:
  %result = call { i32, float } @pair(i32 %n)
  %first = extractvalue { i32, float } %result, 0
  %attempt = cmpxchg ptr %out, i32 0, i32 %first syncscope("device") monotonic monotonic
  %old = extractvalue { i32, i1 } %attempt, 0
  %added = atomicrmw add ptr %out, i32 %old syncscope("block") monotonic
  fence seq_cst
  %lane = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  br label %done

done:
  %k = phi i32 [ 0, %choose ], [ %lane, %swap ]
  %vector = insertelement <2 x float> zeroinitializer, float %more, i32 %k
  store <2 x float> %vector, ptr %out
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
