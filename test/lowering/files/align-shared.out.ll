@tile = internal addrspace(3) global [256 x i8] undef, align 16
@flag = internal addrspace(3) global [4 x i8] undef, align 4
@nearly_all = internal addrspace(3) global [49136 x i8] undef, align 4
@rest = internal addrspace(3) global [12 x i8] undef, align 4

define ptx_kernel void @has_room() #0 {
entry:
  store i32 0, ptr addrspace(3) @flag, align 4
  store i32 0, ptr addrspace(3) @tile, align 4
  ret void
}

define ptx_kernel void @has_no_room_for_padding() #0 {
entry:
  store i32 0, ptr addrspace(3) @flag, align 4
  store i32 0, ptr addrspace(3) @nearly_all, align 4
  store i32 0, ptr addrspace(3) @rest, align 4
  ret void
}
