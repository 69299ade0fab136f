define internal i32 @by_ten(i32 %n) #0 {
entry:
  %0 = call i32 @llvm.nvvm.mulhi.ui(i32 %n, i32 -858993459)
  %1 = lshr i32 %0, 3
  %2 = mul i32 %1, 10
  %3 = sub i32 %n, %2
  %4 = add i32 %1, %3
  ret i32 %4
}

define internal i64 @by_variable(i64 %n, i64 %d) #0 {
entry:
  %0 = or i64 %n, %d
  %1 = and i64 %0, -4294967296
  %2 = icmp eq i64 %1, 0
  br i1 %2, label %divide.short, label %divide.long

divide.short:
  %3 = trunc i64 %n to i32
  %4 = trunc i64 %d to i32
  %5 = udiv i32 %3, %4
  %6 = zext i32 %5 to i64
  br label %divide.done

divide.long:
  %7 = sdiv i64 %n, %d
  br label %divide.done

divide.done:
  %8 = phi i64 [ %6, %divide.short ], [ %7, %divide.long ]
  %9 = mul i64 %8, %d
  %10 = sub i64 %n, %9
  %11 = xor i64 %8, %10
  ret i64 %11
}
