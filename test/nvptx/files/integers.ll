; Multiplications merge with the extensions before them and the additions after them.
define i64 @products(i32 %a, i32 %b, i64 %c) {
  %product = mul i32 %a, %b
  %sum = add i32 7, %product
  %x = sext i32 %sum to i64
  %y = sext i32 %b to i64
  %signed = mul i64 %x, %y
  %z = zext i32 %a to i64
  %unsigned = mul i64 %z, 4000000000
  %shifted = shl i64 %x, 3
  %mixed = mul i64 %x, %z
  %first = xor i64 %signed, %unsigned
  %second = sub i64 %shifted, %mixed
  %counted = lshr i64 %first, %z
  %long = ashr i64 %second, %c
  %both = or i64 %counted, %long
  %not = xor i64 %both, -1
  ret i64 %not
}

; A narrow integer is extended only where its high bits matter, and a load has done that already if it is unsigned.
define i1 @narrow(i8 %a, i16 %b, ptr addrspace(1) %p) {
  %sum = add i8 %a, 100
  %loaded = load i8, ptr addrspace(1) %p
  %unsigned = udiv i8 %sum, %loaded
  %signed = srem i8 %unsigned, -3
  %wide = sext i8 %signed to i16
  %shifted = lshr i16 %wide, %b
  %low = trunc i16 %shifted to i8
  store i8 %low, ptr addrspace(1) %p
  %less = icmp ult i8 %low, -56
  ret i1 %less
}

define i32 @signed_load(ptr addrspace(1) %p) {
  %short = load i16, ptr addrspace(1) %p
  %wide = sext i16 %short to i32
  ret i32 %wide
}

define i64 @predicates(i1 %a, i1 %b, i32 %n) {
  %odd = trunc i32 %n to i1
  %both = select i1 %a, i1 %b, i1 false
  %either = select i1 %both, i1 true, i1 %odd
  %chosen = select i1 %either, i1 %a, i1 %b
  %sum = add i1 %chosen, %odd
  %less = icmp slt i1 %sum, %a
  %same = icmp eq i1 %less, %b
  %not = xor i1 %same, true
  %all = sext i1 %not to i64
  ret i64 %all
}
