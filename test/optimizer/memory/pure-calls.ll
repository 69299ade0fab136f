; passes: pure-calls, number-values

@table = internal addrspace(1) constant [2 x i32] [i32 10, i32 20]

define internal i32 @look_up(i32 %i) noinline {
  %entry = getelementptr i32, ptr addrspace(1) @table, i32 %i
  %value = load i32, ptr addrspace(1) %entry
  ret i32 %value
}

define internal i32 @read(ptr %p) noinline {
  %value = load i32, ptr %p
  ret i32 %value
}

define ptx_kernel void @kernel(ptr %p, i32 %i) {
  %a = call i32 @look_up(i32 %i)
  %b = call i32 @read(ptr %p)
  store i32 %a, ptr %p
  %c = call i32 @look_up(i32 %i)
  %d = load i32, ptr %p
  %e = call i32 @read(ptr %p)
  %f = add i32 %b, %c
  %g = add i32 %d, %e
  %h = mul i32 %f, %g
  store i32 %h, ptr %p
  ret void
}
