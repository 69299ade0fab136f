define internal i32 @constants_merge(i32 %x) #0 {
entry:
  %0 = add nsw i32 %x, -7
  %1 = shl nsw i32 %0, 3
  ret i32 %1
}

define internal i32 @merged_constant_overflows_so_the_flag_goes(i32 %x) #0 {
entry:
  %0 = add i32 %x, -2147483647
  ret i32 %0
}

define internal i32 @least_integer_has_no_negative(i32 %x) #0 {
entry:
  %0 = add i32 %x, -2147483648
  ret i32 %0
}

define internal i32 @same_value_in_either_order(i32 %x, i32 %y) #0 {
entry:
  ret i32 0
}

define internal i32 @division_by_zero_and_signed_halving_stay(i32 %x) #0 {
entry:
  %0 = udiv i32 1, 0
  %1 = sdiv i32 %x, 2
  %2 = add nsw i32 %0, %1
  ret i32 %2
}

define internal i32 @rotation(i32 %x) #0 {
entry:
  %0 = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 13)
  ret i32 %0
}

define internal i64 @mask_that_clears_only_high_bits_stays(i64 %x) #0 {
entry:
  %0 = and i64 %x, 4294967295
  ret i64 %0
}

define internal i1 @comparison_that_may_wrap_stays(i32 %x) #0 {
entry:
  %0 = add i32 %x, 1
  %1 = icmp slt i32 %x, %0
  ret i1 %1
}

define internal i1 @comparison_that_cannot_wrap(i32 %x) #0 {
entry:
  ret i1 true
}

define internal i32 @minimum(i32 %x, i32 %y) #0 {
entry:
  %0 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  ret i32 %0
}

define internal i32 @two_shifts_that_lose_every_bit(i32 %x) #0 {
entry:
  ret i32 0
}

define internal i1 @bit_test_needs_no_shift(i32 %x) #0 {
entry:
  %0 = and i32 %x, 32
  %1 = icmp ne i32 %0, 0
  ret i1 %1
}

define internal i32 @rotate_by_a_variable(i32 %x, i32 %n) #0 {
entry:
  %0 = and i32 %n, 31
  %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %0)
  ret i32 %1
}

define internal i64 @rotate_two_words(i64 %x) #0 {
entry:
  %0 = lshr i64 %x, 32
  %1 = trunc i64 %x to i32
  %2 = trunc i64 %0 to i32
  %3 = call i32 @llvm.fshl.i32(i32 %2, i32 %1, i32 13)
  %4 = zext i32 %3 to i64
  %5 = call i32 @llvm.fshl.i32(i32 %1, i32 %2, i32 13)
  %6 = zext i32 %5 to i64
  %7 = shl i64 %6, 32
  %8 = or i64 %4, %7
  ret i64 %8
}

define internal i64 @signed_word_divided_in_64_bits(i32 %x) #0 {
entry:
  %0 = srem i32 %x, 10
  %1 = sext i32 %0 to i64
  ret i64 %1
}

define internal i1 @constant_moves_to_the_bound(i32 %x) #0 {
entry:
  %0 = icmp sge i32 %x, 2
  ret i1 %0
}

define internal void @shifts_of_sums(i32 %x, ptr %out) #0 {
entry:
  %0 = lshr i32 %x, 5
  %1 = add nuw nsw i32 %0, 3
  store volatile i32 %1, ptr %out, align 4
  %2 = shl i32 %x, 3
  %3 = ashr i32 %2, 5
  %4 = add nsw i32 %3, -2
  store volatile i32 %4, ptr %out, align 4
  %5 = add nsw i32 %2, 8
  %6 = ashr i32 %5, 5
  store volatile i32 %6, ptr %out, align 4
  %7 = add nsw i32 %x, 64
  %8 = lshr i32 %7, 5
  store volatile i32 %8, ptr %out, align 4
  ret void
}
