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

define i32 @rotate_by_a_variable(i32 %x, i32 %n) {
entry:
  %left = and i32 %n, 31
  %negated = sub i32 0, %n
  %right = and i32 %negated, 31
  %high = shl i32 %x, %left
  %low = lshr i32 %x, %right
  %rotated = or i32 %high, %low
  ret i32 %rotated
}

define i64 @rotate_two_words(i64 %x) {
entry:
  %high = shl i64 %x, 45
  %low = lshr i64 %x, 19
  %rotated = or i64 %high, %low
  ret i64 %rotated
}

define i64 @signed_word_divided_in_64_bits(i32 %x) {
entry:
  %wide = sext i32 %x to i64
  %rest = srem i64 %wide, 10
  ret i64 %rest
}

define i1 @constant_moves_to_the_bound(i32 %x) {
entry:
  %sum = add nsw i32 %x, -2
  %inside = icmp sge i32 %sum, 0
  ret i1 %inside
}

define void @shifts_of_sums(i32 %x, ptr %out) {
  %padded = add nuw i32 %x, 96
  %a = lshr i32 %padded, 5
  store volatile i32 %a, ptr %out
  %row = shl i32 %x, 3
  %element = add nsw i32 %row, -57
  %b = ashr i32 %element, 5
  store volatile i32 %b, ptr %out
  %carries = add nsw i32 %row, 8
  %c = ashr i32 %carries, 5
  store volatile i32 %c, ptr %out
  %wraps = add nsw i32 %x, 64
  %d = lshr i32 %wraps, 5
  store volatile i32 %d, ptr %out
  ret void
}
