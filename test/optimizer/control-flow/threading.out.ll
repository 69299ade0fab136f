define internal void @known_outcome(i1 %c, ptr %p) #0 {
entry:
  br i1 %c, label %look, label %done

look:
  %0 = load i32, ptr %p, align 4
  %1 = icmp sgt i32 %0, 0
  br i1 %1, label %yes, label %done

yes:
  store i32 0, ptr %p, align 4
  br label %done

done:
  ret void
}

define internal void @threads_must_meet_before_the_barrier(i1 %c, ptr %p) #0 {
entry:
  br i1 %c, label %look, label %test

look:
  %0 = load i32, ptr %p, align 4
  %1 = icmp sgt i32 %0, 0
  br label %test

test:
  %2 = phi i1 [ %1, %look ], [ true, %entry ]
  br i1 %2, label %yes, label %done

yes:
  call void @hiplet.barrier()
  br label %done

done:
  ret void
}
