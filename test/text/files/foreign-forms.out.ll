@pairs = internal addrspace(4) constant [8 x i32] [i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0], align 4
@tile = internal addrspace(3) global [16 x i8] undef, align 4

define ptx_kernel void @kernel(ptr addrspace(101) byval([16 x i8]) align 4 %0, i16 %1) "nvvm.maxntid"="128" #0 {
entry:
  %rows = alloca [8 x i8], align 8, addrspace(5)
  %2 = addrspacecast ptr addrspace(3) @tile to ptr
  store ptr %2, ptr addrspace(5) %rows, align 8
  %3 = alloca [16 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %3, ptr addrspace(101) align 4 %0, i64 16, i1 false)
  %4 = addrspacecast ptr addrspace(5) %3 to ptr
  %5 = getelementptr i8, ptr addrspace(4) @pairs, i32 28
  %6 = addrspacecast ptr addrspace(5) %rows to ptr
  store i8 0, ptr %4, align 1
  %7 = sext i16 %1 to i32
  %8 = getelementptr i8, ptr %4, i32 4
  %9 = getelementptr [4 x i8], ptr %8, i32 %7
  %10 = load volatile float, ptr %9, align 4
  fence syncscope("device") seq_cst
  %11 = load float, ptr addrspace(4) %5, align 4
  %12 = fmul contract float %10, %11
  %13 = fadd contract float %12, 1.0
  %14 = load ptr, ptr %6, align 8
  store float %13, ptr %14, align 4
  ret void
}
