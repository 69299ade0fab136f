@table = internal addrspace(1) constant [2 x i32] [i32 10, i32 20], align 4

define internal i32 @look_up(i32 %i) noinline #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(1) @table, i32 %i
  %1 = load i32, ptr addrspace(1) %0, align 4
  ret i32 %1
}

define internal i32 @read(ptr %p) noinline #0 {
entry:
  %0 = load i32, ptr %p, align 4
  ret i32 %0
}

define ptx_kernel void @kernel(ptr %p, i32 %i) #0 {
entry:
  %0 = call i32 @look_up(i32 %i), !hiplet.pure !{}
  %1 = call i32 @read(ptr %p)
  store i32 %0, ptr %p, align 4
  %2 = call i32 @read(ptr %p)
  %3 = add i32 %1, %0
  %4 = add i32 %0, %2
  %5 = mul i32 %3, %4
  store i32 %5, ptr %p, align 4
  ret void
}
