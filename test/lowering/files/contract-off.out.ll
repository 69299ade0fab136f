define internal float @unfused(float %a, float %b) #0 {
entry:
  %0 = fmul contract float %a, %a
  %1 = fadd contract float %0, %b
  ret float %1
}
