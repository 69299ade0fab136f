define i16 @operands(i32 %a, i16 %b, float %c, ptr %p) {
  %pair = call { i32, i16 } asm "add.u32 $0, $0, $3;\0A\09mov.b16 $1, $4;", "=r,=&h,0,n,h"(i32 %a, i32 7, i16 %b)
  %word = extractvalue { i32, i16 } %pair, 0
  call void asm sideeffect "st.v2.b32 [$0], {$1, $2};", "l,r,r,~{memory}"(ptr %p, i32 %word, float %c)
  call void asm sideeffect "bra $$skip${:uid}; $$skip${:uid}: nanosleep.u32 $0;", "r"(i32 5)
  call void asm sideeffect "bra $$skip${:uid}; $$skip${:uid}:", ""()
  %short = extractvalue { i32, i16 } %pair, 1
  ret i16 %short
}
