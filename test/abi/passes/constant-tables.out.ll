@kernel$table = internal addrspace(1) constant [16 x i8] c"\07\00\00\00\FE\FF\00\00\00\00\00\00\00\00\00\00", align 2
@marked_as_unwritten_first$table = internal addrspace(1) constant [8 x i32] [i32 16843009, i32 16843009, i32 16843009, i32 16843009, i32 16843009, i32 16843009, i32 16843009, i32 16843009], align 4

define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %i) #0 {
entry:
  %0 = getelementptr [2 x i8], ptr addrspace(1) @kernel$table, i32 %i
  %1 = load i16, ptr addrspace(1) %0, align 2
  store i16 %1, ptr addrspace(1) %out, align 2
  ret void
}

define internal i32 @marked_as_unwritten_first(i32 %i) #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(1) @marked_as_unwritten_first$table, i32 %i
  %1 = load i32, ptr addrspace(1) %0, align 4
  ret i32 %1
}
