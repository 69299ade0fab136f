@tile = internal addrspace(3) global [256 x i8] undef, align 4

define internal void @casts(ptr addrspace(3) %shared, ptr %generic) #0 {
entry:
  %0 = ptrtoint ptr addrspace(3) %shared to i32
  %1 = call i32 @llvm.smin.i32(i32 %0, i32 0)
  %2 = sub i32 0, %1
  %3 = getelementptr i8, ptr addrspace(3) %shared, i32 %2
  %4 = addrspacecast ptr addrspace(3) %3 to ptr, !hiplet.nonnull !{}
  %5 = getelementptr i8, ptr %4, i32 %1
  %6 = icmp eq ptr addrspace(3) %shared, inttoptr (i32 -1 to ptr addrspace(3))
  %7 = select i1 %6, ptr null, ptr %5
  %8 = ptrtoint ptr addrspace(3) %shared to i32
  %9 = call i32 @llvm.smin.i32(i32 %8, i32 0)
  %10 = sub i32 0, %9
  %11 = getelementptr i8, ptr addrspace(3) %shared, i32 %10
  %12 = addrspacecast ptr addrspace(3) %11 to ptr, !hiplet.nonnull !{}
  %13 = getelementptr i8, ptr %12, i32 %9
  %14 = addrspacecast ptr %generic to ptr addrspace(5), !hiplet.nonnull !{}
  %15 = icmp eq ptr %generic, null
  %16 = select i1 %15, ptr addrspace(5) inttoptr (i32 -1 to ptr addrspace(5)), ptr addrspace(5) %14
  %17 = addrspacecast ptr %generic to ptr addrspace(1)
  ret void
}

define internal void @biased(i32 %any, i8 %byte) #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(3) @tile, i32 %any
  %1 = ptrtoint ptr addrspace(3) %0 to i32
  %2 = ptrtoint ptr addrspace(3) @tile to i32
  %3 = sub i32 %1, %2
  %4 = addrspacecast ptr addrspace(3) @tile to ptr
  %5 = getelementptr i8, ptr %4, i32 %3
  %6 = zext i8 %byte to i32
  %7 = getelementptr [4 x i8], ptr addrspace(3) @tile, i32 %6
  %8 = addrspacecast ptr addrspace(3) %7 to ptr, !hiplet.nonnull !{}
  ret void
}
