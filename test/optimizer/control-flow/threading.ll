; passes: thread-jumps, simplify, simplify-cfg

define void @known_outcome(i1 %c, ptr %p) {
entry:
  br i1 %c, label %look, label %test
look:
  %value = load i32, ptr %p
  %positive = icmp sgt i32 %value, 0
  br label %test
test:
  %found = phi i1 [ %positive, %look ], [ false, %entry ]
  br i1 %found, label %yes, label %done
yes:
  store i32 0, ptr %p
  br label %done
done:
  ret void
}

define void @threads_must_meet_before_the_barrier(i1 %c, ptr %p) {
entry:
  br i1 %c, label %look, label %test
look:
  %value = load i32, ptr %p
  %positive = icmp sgt i32 %value, 0
  br label %test
test:
  %found = phi i1 [ %positive, %look ], [ true, %entry ]
  br i1 %found, label %yes, label %done
yes:
  call void @hiplet.barrier()
  br label %done
done:
  ret void
}
