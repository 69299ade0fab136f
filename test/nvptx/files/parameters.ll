; A kernel's parameter is read in place, at a variable offset, in a callee, and through a generic address.
define float @lookup(ptr addrspace(101) %table, i32 %i) noinline {
  %slot = getelementptr float, ptr addrspace(101) %table, i32 %i
  %value = load float, ptr addrspace(101) %slot
  ret float %value
}

define ptx_kernel void @in_place(i8 %flag, ptr addrspace(101) byval([48 x i8]) align 16 %args, ptr addrspace(1) %out) "nvvm.maxntid"="128" "nvvm.minctasm"="2" {
  %field = getelementptr i8, ptr addrspace(101) %args, i32 44
  %i = load i32, ptr addrspace(101) %field
  %value = call float @lookup(ptr addrspace(101) %args, i32 %i)
  store float %value, ptr addrspace(1) %out
  %generic = addrspacecast ptr addrspace(101) %args to ptr, !hiplet.nonnull !{}
  store ptr %generic, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @direct({ i8, double } %padded, <{ i8, i32 }> %packed, i1 %flag, ptr addrspace(1) %out) "nvvm.maxnreg"="40" {
  %double = extractvalue { i8, double } %padded, 1
  store double %double, ptr addrspace(1) %out
  %misaligned = extractvalue <{ i8, i32 }> %packed, 1
  %chosen = select i1 %flag, i32 %misaligned, i32 0
  store i32 %chosen, ptr addrspace(1) %out
  ret void
}
