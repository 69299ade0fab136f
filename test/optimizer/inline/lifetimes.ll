; A variable whose address is used gets marks around each copy of the body, unless it has them already.
; passes: inline

define internal i32 @inner(ptr %box, i1 %early) {
entry:
  %kept = alloca i32, addrspace(5)
  store ptr addrspace(5) %kept, ptr %box
  br i1 %early, label %first, label %second
first:
  ret i32 1
second:
  %value = load i32, ptr addrspace(5) %kept
  ret i32 %value
}

define internal void @outer(ptr %box, i1 %early) {
  %plain = alloca i32, addrspace(5)
  %marked = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %marked)
  store ptr addrspace(5) %marked, ptr %box
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %marked)
  %value = call i32 @inner(ptr %box, i1 %early)
  store i32 %value, ptr addrspace(5) %plain
  ret void
}

define ptx_kernel void @kernel(ptr %box, i1 %early) {
  call void @outer(ptr %box, i1 %early)
  ret void
}
