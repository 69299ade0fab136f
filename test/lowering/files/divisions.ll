; passes: divide-by-constants, simplify, shorten-divisions
define i32 @by_ten(i32 %n) {
  %quotient = udiv i32 %n, 10
  %rest = urem i32 %n, 10
  %sum = add i32 %quotient, %rest
  ret i32 %sum
}

; One division serves for the quotient and the remainder, and is a short one if it can be.
define i64 @by_variable(i64 %n, i64 %d) {
  %rest = srem i64 %n, %d
  %quotient = sdiv i64 %n, %d
  %both = xor i64 %quotient, %rest
  ret i64 %both
}
