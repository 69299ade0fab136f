define ptx_kernel void @kernel(ptr %p, i1 %empty) #0 {
entry:
  br label %entry.1

entry.1:
  br i1 %empty, label %none, label %some

none:
  br label %returned

some:
  %0 = load i32, ptr %p, align 4
  %1 = add i32 %0, %0
  br label %returned

returned:
  %2 = phi i32 [ 0, %none ], [ %1, %some ]
  %3 = add i32 %2, %2
  store i32 %3, ptr %p, align 4
  ret void
}
