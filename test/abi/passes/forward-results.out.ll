define internal ptr @second(ptr %this) noinline #0 {
entry:
  store i32 1, ptr %this, align 4
  ret ptr undef
}

define ptx_kernel void @kernel() #0 {
entry:
  %object = alloca [16 x i8], align 4, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %object to ptr
  %1 = call ptr @second(ptr %0)
  %2 = getelementptr i8, ptr %0, i32 8
  store i32 2, ptr %2, align 4
  ret void
}
