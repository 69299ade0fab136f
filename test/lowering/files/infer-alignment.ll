; passes: infer-alignment
@tile = internal addrspace(3) global [64 x float] undef, align 16

define ptx_kernel void @kernel(ptr addrspace(101) byval([32 x i8]) align 8 %args, i32 %i) {
  %whole = alloca [32 x i8], align 4, addrspace(5)
  %odd = alloca [12 x i8], align 4, addrspace(5)
  call void @llvm.memcpy.p5.p101.i64(ptr addrspace(5) align 4 %whole, ptr addrspace(101) align 4 %args, i64 32, i1 false)
  %even = shl i32 %i, 1
  %pair = getelementptr float, ptr addrspace(3) @tile, i32 %even
  %x = load float, ptr addrspace(3) %pair, align 4
  %any = getelementptr float, ptr addrspace(3) @tile, i32 %i
  store float %x, ptr addrspace(3) %any, align 4
  ret void
}
