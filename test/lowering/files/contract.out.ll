define internal float @left(float %a, float %b, float %c, float %d) #0 {
entry:
  %0 = fmul contract float %c, %d
  %1 = fneg float %0
  %2 = call float @llvm.fma.f32(float %a, float %b, float %1)
  ret float %2
}

define internal float @signs(float %a, float %c) #0 {
entry:
  %0 = call float @llvm.fma.f32(float %a, float 3.0, float %c)
  %1 = call float @llvm.fma.f32(float %a, float -3.0, float %0)
  %2 = call float @llvm.fma.f32(float %a, float 3.0, float %1)
  ret float %2
}

define internal float @needed(float %a, float %b, ptr %p) #0 {
entry:
  %0 = fmul contract float %a, %a
  store float %0, ptr %p, align 4
  %1 = call float @llvm.fma.f32(float %b, float %b, float %0)
  ret float %1
}

define internal float @forbidden(float %a, float %b) #0 {
entry:
  %0 = fmul float %a, %a
  %1 = fadd contract float %0, %b
  %2 = fmul contract float %b, %b
  %3 = fadd float %2, %1
  ret float %3
}

define internal float @butterfly(float %a, float %b, float %c, ptr addrspace(1) %out) #0 {
entry:
  %0 = fmul contract float %b, %c
  %1 = call float @llvm.fma.f32(float %a, float %c, float %0)
  %2 = fneg float %c
  %3 = call float @llvm.fma.f32(float %a, float %2, float %0)
  store float %1, ptr addrspace(1) %out, align 4
  ret float %3
}
