define internal float @exact_rules(float %x) #0 {
entry:
  %0 = fmul float %x, 0.25
  ret float %0
}

define internal float @rules_that_would_change_zeros_or_nans(float %x) #0 {
entry:
  %0 = fadd float %x, 0.0
  %1 = fmul float %0, 0.0
  %2 = fsub float %1, %1
  %3 = fdiv float %2, 3.0
  ret float %3
}

define internal float @nan_keeps_its_payload() #0 {
entry:
  %0 = bitcast i32 -4194303 to float
  ret float %0
}

define internal float @intrinsic_folds() #0 {
entry:
  ret float 1.5
}

define internal float @one_double_operation_narrows(float %x) #0 {
entry:
  %0 = fmul float %x, 2.5
  ret float %0
}

define internal float @constant_that_no_float_holds(float %x) #0 {
entry:
  %0 = fpext float %x to double
  %1 = fmul double %0, 0.1
  %2 = fptrunc double %1 to float
  ret float %2
}

define internal i1 @negated_comparison_admits_nan(float %x, float %y) #0 {
entry:
  %0 = fcmp uge float %x, %y
  ret i1 %0
}

define internal float @conversion_needs_no_wide_types(i32 %x) #0 {
entry:
  %0 = uitofp i32 %x to float
  ret float %0
}

define internal float @truth_value_needs_no_conversion(i1 %c) #0 {
entry:
  %0 = select i1 %c, float 1.0, float 0.0
  ret float %0
}
