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

@tile = internal addrspace(3) global [64 x i32] undef

; Only a pointer that may lie below its variable is cast by way of that.
define void @biased(i32 %any, i8 %byte) {
  %below = getelementptr i32, ptr addrspace(3) @tile, i32 %any
  %far = addrspacecast ptr addrspace(3) %below to ptr, !hiplet.nonnull !{}
  %index = zext i8 %byte to i32
  %above = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  %near = addrspacecast ptr addrspace(3) %above to ptr, !hiplet.nonnull !{}
  ret void
}
