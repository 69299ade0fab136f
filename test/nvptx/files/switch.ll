define i32 @classify(i8 %key) {
entry:
  switch i8 %key, label %never [
    i8 40, label %done
    i8 -1, label %double
    i8 2, label %double
    i8 30, label %done
    i8 -128, label %done
    i8 5, label %double
  ]
double:
  %wide = sext i8 %key to i32
  %twice = shl i32 %wide, 1
  br label %done
never:
  unreachable
done:
  %result = phi i32 [ 0, %entry ], [ %twice, %double ]
  ret i32 %result
}
