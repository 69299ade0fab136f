; passes: contract
; a * b - c * d fuses its left product.
define float @left(float %a, float %b, float %c, float %d) {
  %ab = fmul contract float %a, %b
  %cd = fmul contract float %c, %d
  %result = fsub contract float %ab, %cd
  ret float %result
}

; One product goes into three sums, with each sign.
define float @signs(float %a, float %c) {
  %product = fmul contract float %a, 3.0
  %first = fadd contract float %c, %product
  %second = fsub contract float %first, %product
  %negated = fneg float %product
  %third = fsub contract float %second, %negated
  ret float %third
}

; A product that is stored is not fused, so the other one is.
define float @needed(float %a, float %b, ptr %p) {
  %stored = fmul contract float %a, %a
  %free = fmul contract float %b, %b
  store float %stored, ptr %p
  %result = fadd contract float %stored, %free
  ret float %result
}

define float @forbidden(float %a, float %b) {
  %exact = fmul float %a, %a
  %first = fadd contract float %exact, %b
  %loose = fmul contract float %b, %b
  %second = fadd float %loose, %first
  ret float %second
}

define float @butterfly(float %a, float %b, float %c, ptr addrspace(1) %out) {
entry:
  %p = fmul contract float %a, %c
  %q = fmul contract float %b, %c
  %sum = fadd contract float %p, %q
  %difference = fsub contract float %q, %p
  store float %sum, ptr addrspace(1) %out
  ret float %difference
}
