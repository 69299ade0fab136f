; passes: split-arguments
define void @step(ptr %this, i32 %i) noinline {
  %table = getelementptr i8, ptr %this, i32 8, !hiplet.extent !{i64 64}
  %element = getelementptr i32, ptr %table, i32 %i
  %x = load i32, ptr %element
  store i32 %x, ptr %this
  ret void
}

define ptx_kernel void @kernel(i32 %i) {
  %object = alloca [72 x i8], align 4, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %object to ptr
  call void @step(ptr %generic, i32 %i)
  ret void
}
