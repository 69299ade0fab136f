define ptx_kernel void @kernel(ptr addrspace(101) byval([256 x i8]) align 4 %table, ptr addrspace(1) %data) #0 {
entry:
  %0 = addrspacecast ptr addrspace(101) %table to ptr
  %1 = addrspacecast ptr %0 to ptr addrspace(1), !hiplet.nonnull !{}
  %2 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %3 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %4 = load i32, ptr addrspace(101) %table, align 4
  %5 = getelementptr [4 x i8], ptr addrspace(101) %table, i32 %3
  %6 = getelementptr [4 x i8], ptr addrspace(1) %1, i32 %3
  %7 = load i32, ptr addrspace(101) %5, align 4
  %8 = load i32, ptr addrspace(1) %data, align 4
  %9 = getelementptr [4 x i8], ptr addrspace(101) %table, i32 %8
  %10 = load i32, ptr addrspace(101) %9, align 4
  %11 = getelementptr [4 x i8], ptr addrspace(1) %6, i32 %2
  %12 = load i32, ptr addrspace(1) %11, align 4, !invariant.load !{}
  %13 = getelementptr [4 x i8], ptr addrspace(1) %1, i32 %12
  %14 = load i32, ptr addrspace(1) %13, align 4, !invariant.load !{}
  %15 = add i32 %4, %7
  %16 = add i32 %10, %14
  %17 = add i32 %15, %16
  store i32 %17, ptr addrspace(1) %data, align 4
  ret void
}

define internal i32 @callee(ptr addrspace(101) %table, i32 %index) #0 {
entry:
  %0 = addrspacecast ptr addrspace(101) %table to ptr, !hiplet.nonnull !{}
  %1 = addrspacecast ptr %0 to ptr addrspace(1), !hiplet.nonnull !{}
  %2 = load i32, ptr addrspace(101) %table, align 4
  %3 = getelementptr [4 x i8], ptr addrspace(1) %1, i32 %index
  %4 = load i32, ptr addrspace(1) %3, align 4, !invariant.load !{}
  %5 = add i32 %2, %4
  ret i32 %5
}
