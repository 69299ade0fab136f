; options: arch=gfx942
; The first kernel's pointers are all in parameter space. The second mixes its argument with a table, so it casts.
@table = addrspace(4) constant i32 7

define i32 @first(ptr addrspace(4) %from) {
  %value = load i32, ptr addrspace(4) %from
  ret i32 %value
}

define amdgpu_kernel void @alone(ptr addrspace(4) byref(i64) %s, i1 %c, ptr %out) {
  %maybe = select i1 %c, ptr addrspace(4) %s, ptr addrspace(4) null
  %value = call i32 @first(ptr addrspace(4) %maybe)
  store i32 %value, ptr %out
  ret void
}

define amdgpu_kernel void @mixed(ptr addrspace(4) byref(i64) %s, i1 %c, ptr %out) {
  %either = select i1 %c, ptr addrspace(4) %s, ptr addrspace(4) @table
  %value = load i32, ptr addrspace(4) %either
  store i32 %value, ptr %out
  ret void
}
