define internal void @step(ptr %this.0, ptr %this.8, i32 %i) noinline #0 {
entry:
  %0 = getelementptr i8, ptr %this.8, i32 0, !hiplet.extent !{i64 64}
  %1 = getelementptr [4 x i8], ptr %0, i32 %i
  %2 = load i32, ptr %1, align 4
  store i32 %2, ptr %this.0, align 4
  ret void
}

define ptx_kernel void @kernel(i32 %i) #0 {
entry:
  %object = alloca [72 x i8], align 4, addrspace(5)
  %0 = addrspacecast ptr addrspace(5) %object to ptr
  %1 = getelementptr i8, ptr %0, i32 8
  call void @step(ptr %0, ptr %1, i32 %i)
  ret void
}
