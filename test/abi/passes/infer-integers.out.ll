@tile = internal addrspace(3) global [256 x i8] undef, align 4

define ptx_kernel void @kernel(i64 %number) #0 {
entry:
  %0 = addrspacecast ptr addrspace(3) @tile to ptr
  %1 = ptrtoint ptr %0 to i64
  %2 = add i64 %1, 15
  %3 = and i64 %2, -16
  %4 = inttoptr i64 %3 to ptr
  %5 = addrspacecast ptr %4 to ptr addrspace(3), !hiplet.nonnull !{}
  store i32 1, ptr addrspace(3) %5, align 4
  %6 = xor i64 %1, %number
  %7 = inttoptr i64 %6 to ptr
  store i32 2, ptr %7, align 4
  ret void
}
