; What is left unfused names its rounding, or ptxas would fuse it.
define float @arithmetic(float %a, float %b) {
  %product = fmul float %a, 0.1
  %sum = fadd float %product, %b, !hiplet.ftz !{}
  %exact = fdiv float %sum, %a
  %reciprocal = fdiv float 1.0, %exact
  %quick = fdiv afn float %reciprocal, %b, !hiplet.ftz !{}
  %negated = fneg float %quick
  %unordered = fcmp uge float %negated, -0.0
  %result = select i1 %unordered, float %a, float 0x7FF0000000000000
  ret float %result
}

; Division and most intrinsics go through single precision.
define half @halves(half %a, half %b) {
  %sum = fadd half %a, 0xH3C00
  %quotient = fdiv half %sum, %b
  %least = call half @hiplet.minnum.f16(half %quotient, half %a)
  %fused = call half @hiplet.fma.f16(half %least, half %a, half %b)
  %bits = bitcast half %fused to i16
  %flipped = xor i16 %bits, -32768
  %back = bitcast i16 %flipped to half
  %nan = fcmp uno half %back, %b
  %result = select i1 %nan, half 0xH0000, half %back
  ret half %result
}

define i8 @conversions(i16 %short, i64 %long, i1 %flag) {
  %a = sitofp i16 %short to half
  %b = uitofp i64 %long to float
  %c = uitofp i1 %flag to double
  %wide = fpext half %a to double
  %narrow = fptrunc double %wide to float
  %sum = fadd float %narrow, %b
  %down = call i64 @hiplet.rounded.convert.down.i64.f32(float %sum)
  %up = call double @hiplet.rounded.convert.unsigned.up.f64.i64(i64 %down)
  %less = fsub double %up, %c
  %result = fptoui double %less to i8
  ret i8 %result
}

define i32 @pair(half %x, half %y) {
  %xBits = bitcast half %x to i16
  %yBits = bitcast half %y to i16
  %low = zext i16 %xBits to i32
  %wide = zext i16 %yBits to i32
  %high = shl i32 %wide, 16
  %word = or i32 %high, %low
  ret i32 %word
}

define float @saturate(float %x) {
  %raised = call float @hiplet.maxnum.f32(float %x, float 0.0)
  %result = call float @hiplet.minnum.f32(float %raised, float 1.0)
  ret float %result
}
