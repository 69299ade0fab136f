@tile = internal addrspace(3) global [256 x i8] undef, align 4

define internal ptr addrspace(3) @next(ptr addrspace(3) %p) noinline #0 {
entry:
  %0 = load i32, ptr addrspace(3) %p, align 4
  %1 = getelementptr [4 x i8], ptr addrspace(3) %p, i32 %0
  ret ptr addrspace(3) %1
}

define ptx_kernel void @kernel(ptr addrspace(1) %out, i1 %c) #0 {
entry:
  %0 = addrspacecast ptr addrspace(3) @tile to ptr
  %1 = addrspacecast ptr addrspace(1) %out to ptr
  %2 = select i1 %c, ptr %0, ptr %1
  %3 = call ptr addrspace(3) @next(ptr addrspace(3) @tile)
  %4 = call ptr addrspace(3) @next(ptr addrspace(3) %3)
  %5 = call ptr addrspace(1) @next$global(ptr addrspace(1) %out)
  %6 = call ptr @next$generic(ptr %2)
  store i32 1, ptr addrspace(3) %4, align 4
  store i32 2, ptr addrspace(1) %5, align 4
  store i32 3, ptr %6, align 4
  ret void
}

define internal ptr addrspace(1) @next$global(ptr addrspace(1) %p) noinline #0 {
entry:
  %0 = load i32, ptr addrspace(1) %p, align 4
  %1 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %0
  ret ptr addrspace(1) %1
}

define internal ptr @next$generic(ptr %p) noinline #0 {
entry:
  %0 = load i32, ptr %p, align 4
  %1 = getelementptr [4 x i8], ptr %p, i32 %0
  ret ptr %1
}
