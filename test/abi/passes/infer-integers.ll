; An aligned address keeps its space. One that is mixed with a number does not.
; passes: infer-spaces
@tile = addrspace(3) global [64 x i32] undef

define ptx_kernel void @kernel(i64 %number) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %address = ptrtoint ptr %shared to i64
  %past = add i64 %address, 15
  %aligned = and i64 %past, -16
  %p = inttoptr i64 %aligned to ptr
  store i32 1, ptr %p
  %mixed = xor i64 %address, %number
  %q = inttoptr i64 %mixed to ptr
  store i32 2, ptr %q
  ret void
}
