; passes: simplify

define float @exact_rules(float %x) {
  %a = fadd float %x, -0.0
  %b = fmul float %a, 1.0
  %c = fdiv float %b, 4.0
  ret float %c
}

define float @rules_that_would_change_zeros_or_nans(float %x) {
  %a = fadd float %x, 0.0
  %b = fmul float %a, 0.0
  %c = fsub float %b, %b
  %d = fdiv float %c, 3.0
  ret float %d
}

define float @nan_keeps_its_payload() {
  %nan = bitcast i32 -4194303 to float
  ret float %nan
}

define float @intrinsic_folds() {
  %root = call float @hiplet.sqrt.f32(float 2.25)
  ret float %root
}

define float @one_double_operation_narrows(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 2.5
  %result = fptrunc double %product to float
  ret float %result
}

define float @constant_that_no_float_holds(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 0.1
  %result = fptrunc double %product to float
  ret float %result
}

define i1 @negated_comparison_admits_nan(float %x, float %y) {
  %less = fcmp olt float %x, %y
  %result = xor i1 %less, true
  ret i1 %result
}

define float @conversion_needs_no_wide_types(i32 %x) {
  %long = zext i32 %x to i64
  %double = sitofp i64 %long to double
  %result = fptrunc double %double to float
  ret float %result
}

define float @truth_value_needs_no_conversion(i1 %c) {
  %number = zext i1 %c to i32
  %result = sitofp i32 %number to float
  ret float %result
}
