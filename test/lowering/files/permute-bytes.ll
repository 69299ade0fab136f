; passes: permute-bytes, dead-code
define i32 @joined_again(float %pair) {
  %word = bitcast float %pair to i32
  %low = trunc i32 %word to i16
  %x = bitcast i16 %low to half
  %xBits = bitcast half %x to i16
  %first = zext i16 %xBits to i32
  %high = lshr i32 %word, 16
  %second = shl i32 %high, 16
  %result = or i32 %first, %second
  ret i32 %result
}

define i32 @swapped(i32 %x) {
  %b0 = shl i32 %x, 24
  %up = shl i32 %x, 8
  %b1 = and i32 %up, 16711680
  %down = lshr i32 %x, 8
  %b2 = and i32 %down, 65280
  %b3 = lshr i32 %x, 24
  %upper = or i32 %b0, %b1
  %three = or i32 %upper, %b2
  %all = or i32 %three, %b3
  ret i32 %all
}

define i32 @two_sources(i32 %a, i32 %b) {
  %low = lshr i32 %a, 16
  %high = shl i32 %b, 16
  %result = or i32 %low, %high
  ret i32 %result
}

; Overlapping bytes, part of a byte, and zeros as a third source.
define i32 @left_alone(i32 %a, i32 %b) {
  %high = shl i32 %b, 16
  %overlapping = or i32 %a, %high
  %nibbles = and i32 %overlapping, 4095
  %partial = or i32 %nibbles, %high
  %byte = lshr i32 %partial, 24
  %gap = or i32 %byte, %high
  ret i32 %gap
}
