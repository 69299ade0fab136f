; passes: contract
; options: contract=false
define float @unfused(float %a, float %b) {
  %product = fmul contract float %a, %a
  %result = fadd contract float %product, %b
  ret float %result
}
