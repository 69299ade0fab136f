define internal i32 @counter_is_used_after_the_loop(ptr %p, i32 %n) #0 {
entry:
  %0 = icmp sgt i32 %n, 0
  br i1 %0, label %body, label %done

body:
  %1 = phi i32 [ 0, %entry ], [ %2, %body ]
  store volatile i32 %1, ptr %p, align 4
  %2 = add nsw i32 %1, 3
  %3 = icmp slt i32 %2, %n
  br i1 %3, label %body, label %done

done:
  %4 = phi i32 [ 0, %entry ], [ %2, %body ]
  ret i32 %4
}

define internal void @barrier_is_not_copied(ptr %p) #0 {
entry:
  br label %head

head:
  call void @hiplet.barrier()
  %0 = load i32, ptr %p, align 4
  %1 = icmp ne i32 %0, 0
  br i1 %1, label %body, label %done

body:
  store i32 0, ptr %p, align 4
  br label %head

done:
  ret void
}

define internal void @invariant_work_is_free(ptr %p, i32 %a, i32 %b) #0 {
entry:
  %0 = udiv i32 %a, 7
  %1 = udiv i32 %b, 9
  %2 = udiv i32 %0, 11
  %3 = add nuw nsw i32 %1, %2
  %4 = icmp sgt i32 %3, 0
  br i1 %4, label %body, label %done

body:
  %5 = phi i32 [ 0, %entry ], [ %6, %body ]
  store volatile i32 %5, ptr %p, align 4
  %6 = add nsw i32 %5, 1
  %7 = icmp slt i32 %6, %3
  br i1 %7, label %body, label %done

done:
  ret void
}
