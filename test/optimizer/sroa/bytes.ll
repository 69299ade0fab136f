; passes: sroa, simplify

define i32 @union_of_a_double_and_two_words(double %x) {
  %u = alloca [8 x i8], align 8, addrspace(5)
  store double %x, ptr addrspace(5) %u
  %upper = getelementptr i8, ptr addrspace(5) %u, i32 4
  %high = load i32, ptr addrspace(5) %upper
  ret i32 %high
}

define i32 @byte_written_into_a_word(i32 %x, i8 %b) {
  %u = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %u
  %second = getelementptr i8, ptr addrspace(5) %u, i32 1
  store i8 %b, ptr addrspace(5) %second
  %result = load i32, ptr addrspace(5) %u
  ret i32 %result
}

define float @filled_with_a_byte() {
  %a = alloca [4 x float], addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 4 %a, i8 63, i64 16, i1 false)
  %third = getelementptr float, ptr addrspace(5) %a, i32 2
  %result = load float, ptr addrspace(5) %third
  ret float %result
}

define float @copied_pointer_stays_a_pointer(ptr %source) {
  %temporary = alloca [16 x i8], align 16, addrspace(5)
  %s = alloca [16 x i8], align 16, addrspace(5)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 16 %temporary, ptr align 16 %source, i64 16, i1 false)
  call void @llvm.memcpy.p5.p5.i64(ptr addrspace(5) align 16 %s, ptr addrspace(5) align 16 %temporary, i64 16, i1 false)
  %field = getelementptr i8, ptr addrspace(5) %s, i32 8
  %pointer = load ptr, ptr addrspace(5) %field
  %result = load float, ptr %pointer
  ret float %result
}

define void @copy_keeps_padding_and_alignment(ptr %to, ptr %from, i8 %tag) {
  %s = alloca [16 x i8], align 16, addrspace(5)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 16 %s, ptr align 16 %from, i64 16, i1 false)
  store i8 %tag, ptr addrspace(5) %s
  call void @llvm.memcpy.p0.p5.i64(ptr align 16 %to, ptr addrspace(5) align 16 %s, i64 16, i1 false)
  ret void
}

define { i32, float } @struct_value({ i32, float } %in, float %x) {
  %s = alloca { i32, float }, addrspace(5)
  store { i32, float } %in, ptr addrspace(5) %s
  %second = getelementptr i8, ptr addrspace(5) %s, i32 4
  store float %x, ptr addrspace(5) %second
  %out = load { i32, float }, ptr addrspace(5) %s
  ret { i32, float } %out
}
