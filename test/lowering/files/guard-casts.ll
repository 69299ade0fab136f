; passes: guard-casts
; options: arch=gfx1100
; Only a cast that may see null, between spaces whose nulls differ, is tested.
define void @casts(ptr addrspace(3) %shared, ptr %generic) {
  %tested = addrspacecast ptr addrspace(3) %shared to ptr
  %known = addrspacecast ptr addrspace(3) %shared to ptr, !hiplet.nonnull !{}
  %private = addrspacecast ptr %generic to ptr addrspace(5)
  %global = addrspacecast ptr %generic to ptr addrspace(1)
  ret void
}
