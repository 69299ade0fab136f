define internal void @add(ptr %to, ptr %from) noinline #0 {
entry:
  store i32 0, ptr %to, align 4
  %0 = load i32, ptr %from, align 4
  %1 = add i32 %0, 1
  store i32 %1, ptr %to, align 4
  ret void
}

define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %a = alloca [4 x i8], align 4, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %a to ptr
  %1 = load i32, ptr addrspace(5) %a, align 4
  %2 = call i32 @add$value(i32 %1, i32 %n)
  store i32 %2, ptr addrspace(5) %a, align 4
  call void @add(ptr %0, ptr %0)
  %3 = load i32, ptr %0, align 4
  store i32 %3, ptr addrspace(1) %out, align 4
  ret void
}

define internal i32 @add$value(i32 %to, i32 %from) noinline #0 {
entry:
  %0 = add i32 %from, 1
  ret i32 %0
}
