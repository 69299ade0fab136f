; A variable comes after those that it points to, and those in a cycle are declared first.
@cursor = addrspace(1) global ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 4)
@table = addrspace(4) global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 -1, i32 0, i32 0, i32 0]
@ring = internal addrspace(1) global { i64, ptr } { i64 -2, ptr addrspacecast (ptr addrspace(1) @ring to ptr) }
@packed = addrspace(1) global <{ i8, ptr }> <{ i8 7, ptr addrspacecast (ptr addrspace(1) @.str to ptr) }>
@.str = internal addrspace(1) constant [3 x i8] c"hi\00"
@handlers = addrspace(1) global [2 x ptr] [ptr null, ptr @free]
@zeros = addrspace(1) global [100 x i32] zeroinitializer
@empty = internal addrspace(1) global [0 x i32] zeroinitializer
@dynamic = external addrspace(3) global [0 x float]
@"größe" = internal addrspace(3) global i32 undef

; Not the driver's.
define void @free() {
  store i32 1, ptr addrspace(3) @"größe"
  store i32 2, ptr addrspace(3) @dynamic
  ret void
}

; Opcodes are not reserved words.
define ptx_kernel void @add() {
  ret void
}
