; passes: pool-doubles
declare double @llvm.fma.f64(double, double, double)

; 0.5 fits in an instruction, and the first step has two constants. 0.3 is stored once.
define double @polynomial(double %x) {
  %a = call double @llvm.fma.f64(double %x, double 0.1, double 0.2)
  %b = call double @llvm.fma.f64(double %a, double %x, double 0.3)
  %c = call double @llvm.fma.f64(double %b, double %x, double 0.4)
  %d = call double @llvm.fma.f64(double %c, double %x, double 0.5)
  %e = call double @llvm.fma.f64(double %d, double %x, double 0.6)
  %f = fmul double %e, 0.7
  %g = fsub double 0.8, %f
  %h = fadd double %g, 0.3
  ret double %h
}

define double @few(double %x) {
  %a = fmul double %x, 0.3
  ret double %a
}
