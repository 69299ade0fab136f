; passes: vectorize, dead-code
; Loads and stores alternate, as in `v.x += 1; v.y += 1;`.
define void @in_place(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i32 4
  %x = load float, ptr addrspace(1) %p, align 8
  %newX = fadd float %x, 1.0
  store float %newX, ptr addrspace(1) %p, align 8
  %y = load float, ptr addrspace(1) %q, align 4
  %newY = fadd float %y, 1.0
  store float %newY, ptr addrspace(1) %q, align 4
  ret void
}

; Fields of different sizes travel as words.
define void @mixed(ptr %p, i8 %a, i16 %b, float %c) {
  %p1 = getelementptr i8, ptr %p, i32 1
  %p2 = getelementptr i8, ptr %p, i32 2
  %p4 = getelementptr i8, ptr %p, i32 4
  store float %c, ptr %p4, align 4
  store i8 %a, ptr %p, align 8
  store i8 0, ptr %p1, align 1
  store i16 %b, ptr %p2, align 2
  ret void
}

; Three fields of four are read as all four, but are not written so.
define void @gap(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  %from4 = getelementptr i8, ptr addrspace(1) %from, i32 4
  %from8 = getelementptr i8, ptr addrspace(1) %from, i32 8
  %to4 = getelementptr i8, ptr addrspace(3) %to, i32 4
  %to8 = getelementptr i8, ptr addrspace(3) %to, i32 8
  %x = load i32, ptr addrspace(1) %from, align 16
  store i32 %x, ptr addrspace(3) %to, align 16
  %y = load i32, ptr addrspace(1) %from4, align 4
  store i32 %y, ptr addrspace(3) %to4, align 4
  %z = load i32, ptr addrspace(1) %from8, align 8
  store i32 %z, ptr addrspace(3) %to8, align 8
  ret void
}
