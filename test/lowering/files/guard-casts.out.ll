@tile = internal addrspace(3) global [256 x i8] undef, align 4

define internal void @casts(ptr addrspace(3) %shared, ptr %generic) #0 {
entry:
  %0 = addrspacecast ptr addrspace(3) %shared to ptr, !hiplet.nonnull !{}
  %1 = icmp eq ptr addrspace(3) %shared, inttoptr (i32 -1 to ptr addrspace(3))
  %2 = select i1 %1, ptr null, ptr %0
  %3 = addrspacecast ptr addrspace(3) %shared to ptr, !hiplet.nonnull !{}
  %4 = addrspacecast ptr %generic to ptr addrspace(5), !hiplet.nonnull !{}
  %5 = icmp eq ptr %generic, null
  %6 = select i1 %5, ptr addrspace(5) inttoptr (i32 -1 to ptr addrspace(5)), ptr addrspace(5) %4
  %7 = addrspacecast ptr %generic to ptr addrspace(1)
  ret void
}

define internal void @biased(i32 %any, i8 %byte) #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(3) @tile, i32 %any
  %1 = addrspacecast ptr addrspace(3) @tile to ptr
  %2 = ptrtoint ptr addrspace(3) %0 to i32
  %3 = ptrtoint ptr addrspace(3) @tile to i32
  %4 = sub i32 %2, %3
  %5 = getelementptr i8, ptr %1, i32 %4
  %6 = zext i8 %byte to i32
  %7 = getelementptr [4 x i8], ptr addrspace(3) @tile, i32 %6
  %8 = addrspacecast ptr addrspace(3) %7 to ptr, !hiplet.nonnull !{}
  ret void
}
