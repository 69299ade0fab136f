@tile = internal addrspace(3) global [256 x i8] undef, align 16

define ptx_kernel void @kernel(ptr addrspace(101) byval([32 x i8]) align 8 %args, i32 %i) #0 {
entry:
  %whole = alloca [32 x i8], align 16, addrspace(5)
  %odd = alloca [12 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 16 %whole, ptr addrspace(101) align 8 %args, i64 32, i1 false)
  %0 = shl i32 %i, 1
  %1 = getelementptr [4 x i8], ptr addrspace(3) @tile, i32 %0
  %2 = load float, ptr addrspace(3) %1, align 8
  %3 = getelementptr [4 x i8], ptr addrspace(3) @tile, i32 %i
  store float %2, ptr addrspace(3) %3, align 4
  ret void
}
