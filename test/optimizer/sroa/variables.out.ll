define internal i32 @phi_at_a_join_and_in_a_loop(i32 %n, i1 %c) #0 {
entry:
  br label %head

head:
  %0 = phi i32 [ 0, %entry ], [ %3, %latch ]
  %1 = icmp slt i32 %0, %n
  br i1 %1, label %body, label %done

body:
  br i1 %c, label %bump, label %latch

bump:
  %2 = add i32 %0, 3
  br label %latch

latch:
  %3 = phi i32 [ %0, %body ], [ %2, %bump ]
  br label %head

done:
  ret i32 %0
}

define internal i32 @address_kept_in_another_variable(i32 %x) #0 {
entry:
  ret i32 %x
}

define internal i32 @irreducible(i1 %c, i32 %n) #0 {
entry:
  br i1 %c, label %left, label %right

right:
  %0 = phi i32 [ 1, %entry ], [ %3, %left ]
  %1 = icmp slt i32 %0, %n
  br i1 %1, label %left, label %done

left:
  %2 = phi i32 [ 1, %entry ], [ %0, %right ]
  %3 = add i32 %2, %2
  br label %right

done:
  ret i32 %0
}

define internal i32 @only_the_reads_are_volatile(i32 %argument) #0 {
entry:
  ret i32 %argument
}
