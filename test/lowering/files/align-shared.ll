; passes: align-shared

@tile = internal addrspace(3) global [64 x float] undef, align 4
@flag = internal addrspace(3) global i32 undef, align 4
@nearly_all = internal addrspace(3) global [12284 x i32] undef, align 4
@rest = internal addrspace(3) global [3 x i32] undef, align 4

define ptx_kernel void @has_room() {
  store i32 0, ptr addrspace(3) @flag
  store i32 0, ptr addrspace(3) @tile
  ret void
}

define ptx_kernel void @has_no_room_for_padding() {
  store i32 0, ptr addrspace(3) @flag
  store i32 0, ptr addrspace(3) @nearly_all
  store i32 0, ptr addrspace(3) @rest
  ret void
}
