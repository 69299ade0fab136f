; One clone for each space, with its result in that space too. The mixed call gets a generic one.
; passes: infer-spaces
@tile = addrspace(3) global [64 x i32] undef

define ptr @next(ptr %p) noinline {
  %step = load i32, ptr %p
  %q = getelementptr i32, ptr %p, i32 %step
  ret ptr %q
}

define ptx_kernel void @kernel(ptr addrspace(1) %out, i1 %c) {
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %global = addrspacecast ptr addrspace(1) %out to ptr
  %mixed = select i1 %c, ptr %shared, ptr %global
  %a = call ptr @next(ptr %shared)
  %b = call ptr @next(ptr %a)
  %d = call ptr @next(ptr %global)
  %e = call ptr @next(ptr %mixed)
  store i32 1, ptr %b
  store i32 2, ptr %d
  store i32 3, ptr %e
  ret void
}
