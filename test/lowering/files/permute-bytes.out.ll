define internal i32 @joined_again(float %pair) #0 {
entry:
  %0 = bitcast float %pair to i32
  ret i32 %0
}

define internal i32 @swapped(i32 %x) #0 {
entry:
  %0 = call i32 @hiplet.byte.permute(i32 %x, i32 %x, i32 291)
  ret i32 %0
}

define internal i32 @two_sources(i32 %a, i32 %b) #0 {
entry:
  %0 = call i32 @hiplet.byte.permute(i32 %a, i32 %b, i32 21554)
  ret i32 %0
}

define internal i32 @left_alone(i32 %a, i32 %b) #0 {
entry:
  %0 = shl i32 %b, 16
  %1 = or i32 %a, %0
  %2 = and i32 %1, 4095
  %3 = or i32 %2, %0
  %4 = lshr i32 %3, 24
  %5 = or i32 %4, %0
  ret i32 %5
}
