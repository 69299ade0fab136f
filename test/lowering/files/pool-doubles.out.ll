@hiplet$doubles = internal addrspace(4) constant [10 x i32] [i32 858993459, i32 1070805811, i32 -1717986918, i32 1071225241, i32 858993459, i32 1071854387, i32 1717986918, i32 1072064102, i32 -1717986918, i32 1072273817], align 8

define internal double @polynomial(double %x) #0 {
entry:
  %0 = call double @llvm.fma.f64(double %x, double 0.1, double 0.2)
  %1 = load double, ptr addrspace(4) @hiplet$doubles, align 8
  %2 = call double @llvm.fma.f64(double %0, double %x, double %1)
  %3 = getelementptr i8, ptr addrspace(4) @hiplet$doubles, i32 8
  %4 = load double, ptr addrspace(4) %3, align 8
  %5 = call double @llvm.fma.f64(double %2, double %x, double %4)
  %6 = call double @llvm.fma.f64(double %5, double %x, double 0.5)
  %7 = getelementptr i8, ptr addrspace(4) @hiplet$doubles, i32 16
  %8 = load double, ptr addrspace(4) %7, align 8
  %9 = call double @llvm.fma.f64(double %6, double %x, double %8)
  %10 = getelementptr i8, ptr addrspace(4) @hiplet$doubles, i32 24
  %11 = load double, ptr addrspace(4) %10, align 8
  %12 = fmul double %9, %11
  %13 = getelementptr i8, ptr addrspace(4) @hiplet$doubles, i32 32
  %14 = load double, ptr addrspace(4) %13, align 8
  %15 = fsub double %14, %12
  %16 = load double, ptr addrspace(4) @hiplet$doubles, align 8
  %17 = fadd double %15, %16
  ret double %17
}

define internal double @few(double %x) #0 {
entry:
  %0 = fmul double %x, 0.3
  ret double %0
}
