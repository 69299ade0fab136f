define internal i32 @only_the_second_loop_has_a_result(ptr %p, i32 %n) #0 {
entry:
  br label %preheader

preheader:
  br label %second

second:
  %0 = phi i32 [ %1, %second ], [ 5, %preheader ]
  %1 = mul i32 %0, 3
  %2 = icmp slt i32 %1, %n
  br i1 %2, label %second, label %done

done:
  ret i32 %0
}

define internal void @waits_for_a_flag(ptr %flag) #0 {
entry:
  br label %loop

loop:
  %0 = load volatile i32, ptr %flag, align 4
  %1 = icmp eq i32 %0, 0
  br i1 %1, label %loop, label %done

done:
  ret void
}
