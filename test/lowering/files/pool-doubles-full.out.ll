@all = addrspace(4) externally_initialized global [65520 x i8] zeroinitializer, align 1

define internal double @polynomial(double %x) #0 {
entry:
  %0 = call double @llvm.fma.f64(double %x, double 0.1, double 0.2)
  %1 = call double @llvm.fma.f64(double %0, double %x, double 0.3)
  %2 = call double @llvm.fma.f64(double %1, double %x, double 0.4)
  %3 = call double @llvm.fma.f64(double %2, double %x, double 0.5)
  %4 = call double @llvm.fma.f64(double %3, double %x, double 0.6)
  %5 = fmul double %4, 0.7
  %6 = fsub double 0.8, %5
  %7 = fadd double %6, 0.3
  ret double %7
}
