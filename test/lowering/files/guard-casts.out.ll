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
