@kernel$bins = internal addrspace(3) global [12800 x i8] undef, align 4

define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %i, i32 %j) "nvvm.maxntid"="48" #0 {
entry:
  %0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %1 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %2 = mul nuw nsw i32 %0, %1
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %4 = add nuw nsw i32 %2, %3
  %5 = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %6 = mul nuw nsw i32 %4, %5
  %7 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %8 = add nuw nsw i32 %6, %7
  %9 = getelementptr [4 x i8], ptr addrspace(3) @kernel$bins, i32 %8
  %10 = lshr i32 %i, 1
  %11 = and i32 %i, 1
  %12 = getelementptr [256 x i8], ptr addrspace(3) %9, i32 %10
  %13 = getelementptr [2 x i8], ptr addrspace(3) %12, i32 %11
  store i16 1, ptr addrspace(3) %13, align 2
  %14 = lshr i32 %j, 1
  %15 = and i32 %j, 1
  %16 = getelementptr [256 x i8], ptr addrspace(3) %9, i32 %14
  %17 = getelementptr [2 x i8], ptr addrspace(3) %16, i32 %15
  %18 = load i16, ptr addrspace(3) %17, align 2
  store i16 %18, ptr addrspace(1) %out, align 2
  ret void
}
; remark at line 4: 'bins' moved to shared memory, laid out [index][thread]: it takes 12800 bytes for 64 threads, and a multiprocessor holds 1024 threads, not 2048
