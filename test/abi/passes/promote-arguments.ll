; Two objects go by value, and the written one comes back. One that is passed twice has to stay in memory.
; passes: promote-arguments, sroa
define void @add(ptr %to, ptr %from) noinline {
  store i32 0, ptr %to
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  store i32 %y, ptr %to
  ret void
}

define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %n) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %pa = addrspacecast ptr addrspace(5) %a to ptr
  %pb = addrspacecast ptr addrspace(5) %b to ptr
  store i32 %n, ptr %pb
  call void @add(ptr %pa, ptr %pb)
  call void @add(ptr %pa, ptr %pa)
  %x = load i32, ptr %pa
  store i32 %x, ptr addrspace(1) %out
  ret void
}
