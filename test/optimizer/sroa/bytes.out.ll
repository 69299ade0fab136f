define internal i32 @union_of_a_double_and_two_words(double %x) #0 {
entry:
  %0 = bitcast double %x to i64
  %1 = lshr i64 %0, 32
  %2 = trunc i64 %1 to i32
  ret i32 %2
}

define internal i32 @byte_written_into_a_word(i32 %x, i8 %b) #0 {
entry:
  %0 = zext i8 %b to i32
  %1 = shl nuw nsw i32 %0, 8
  %2 = and i32 %x, -65281
  %3 = or i32 %2, %1
  ret i32 %3
}

define internal float @filled_with_a_byte() #0 {
entry:
  ret float 0.7470588088035583
}

define internal float @copied_pointer_stays_a_pointer(ptr %source) #0 {
entry:
  %0 = getelementptr i8, ptr %source, i32 8
  %1 = load ptr, ptr %0, align 8
  %2 = load float, ptr %1, align 4
  ret float %2
}

define internal void @copy_keeps_padding_and_alignment(ptr %to, ptr %from, i8 %tag) #0 {
entry:
  %0 = getelementptr i8, ptr %from, i32 1
  %1 = load i8, ptr %0, align 1
  %2 = getelementptr i8, ptr %from, i32 2
  %3 = load i16, ptr %2, align 2
  %4 = getelementptr i8, ptr %from, i32 4
  %5 = load i32, ptr %4, align 4
  %6 = getelementptr i8, ptr %from, i32 8
  %7 = load i64, ptr %6, align 8
  store i8 %tag, ptr %to, align 16
  %8 = getelementptr i8, ptr %to, i32 1
  store i8 %1, ptr %8, align 1
  %9 = getelementptr i8, ptr %to, i32 2
  store i16 %3, ptr %9, align 2
  %10 = getelementptr i8, ptr %to, i32 4
  store i32 %5, ptr %10, align 4
  %11 = getelementptr i8, ptr %to, i32 8
  store i64 %7, ptr %11, align 8
  ret void
}

define internal { i32, float } @struct_value({ i32, float } %in, float %x) #0 {
entry:
  %0 = extractvalue { i32, float } %in, 0
  %1 = insertvalue { i32, float } undef, i32 %0, 0
  %2 = insertvalue { i32, float } %1, float %x, 1
  ret { i32, float } %2
}
