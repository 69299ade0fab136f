; passes: simplify

define i32 @constants_merge(i32 %x) {
  %a = add nsw i32 3, %x
  %b = sub nsw i32 %a, 10
  %c = mul nsw i32 %b, 8
  ret i32 %c
}

define i32 @merged_constant_overflows_so_the_flag_goes(i32 %x) {
  %a = add nsw i32 %x, 2147483647
  %b = add nsw i32 %a, 2
  ret i32 %b
}

define i32 @least_integer_has_no_negative(i32 %x) {
  %a = sub nsw i32 %x, -2147483648
  ret i32 %a
}

define i32 @same_value_in_either_order(i32 %x, i32 %y) {
  %a = mul i32 %x, %y
  %b = mul i32 %y, %x
  %c = sub i32 %a, %b
  ret i32 %c
}

define i32 @division_by_zero_and_signed_halving_stay(i32 %x) {
  %a = sdiv i32 1, 0
  %b = sdiv i32 %x, 2
  %c = add i32 %a, %b
  ret i32 %c
}

define i32 @rotation(i32 %x) {
  %high = shl i32 %x, 13
  %low = lshr i32 %x, 19
  %result = or i32 %high, %low
  ret i32 %result
}

define i64 @mask_that_clears_only_high_bits_stays(i64 %x) {
  %a = and i64 %x, 4294967295
  ret i64 %a
}

define i1 @comparison_that_may_wrap_stays(i32 %x) {
  %next = add i32 %x, 1
  %less = icmp slt i32 %x, %next
  ret i1 %less
}

define i1 @comparison_that_cannot_wrap(i32 %x) {
  %next = add nsw i32 %x, 1
  %less = icmp slt i32 %x, %next
  ret i1 %less
}

define i32 @minimum(i32 %x, i32 %y) {
  %greater = icmp ugt i32 %x, %y
  %result = select i1 %greater, i32 %y, i32 %x
  ret i32 %result
}

define i32 @two_shifts_that_lose_every_bit(i32 %x) {
  %a = shl i32 %x, 16
  %b = shl i32 %a, 16
  ret i32 %b
}

define i1 @bit_test_needs_no_shift(i32 %x) {
  %shifted = lshr i32 %x, 5
  %bit = and i32 %shifted, 1
  %set = icmp ne i32 %bit, 0
  ret i1 %set
}
