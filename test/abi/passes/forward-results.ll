; passes: forward-results
define ptr @second(ptr %this) noinline {
  store i32 1, ptr %this
  %member = getelementptr i8, ptr %this, i32 8
  ret ptr %member
}

define ptx_kernel void @kernel() {
  %object = alloca [16 x i8], align 4, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %object to ptr
  %member = call ptr @second(ptr %generic)
  store i32 2, ptr %member
  ret void
}
