; passes: pool-doubles
@all = addrspace(4) global [65520 x i8] zeroinitializer
declare double @llvm.fma.f64(double, double, double)

; The user has taken the room.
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
