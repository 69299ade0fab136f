define internal float @loadsShareABranch(ptr %p, i1 %c, float %f) #0 {
entry:
  br i1 %c, label %chosen, label %other

chosen:
  %0 = load float, ptr %p, align 4
  %1 = getelementptr i8, ptr %p, i32 4
  %2 = load float, ptr %1, align 4
  br label %joined

other:
  br label %joined

joined:
  %3 = phi float [ %0, %chosen ], [ %f, %other ]
  %4 = phi float [ %2, %chosen ], [ 0.0, %other ]
  %5 = fadd float %3, %4
  ret float %5
}

define internal i32 @aWriteKeepsLoadsApart(ptr %p, ptr %q, i1 %c) #0 {
entry:
  br i1 %c, label %chosen, label %other

chosen:
  %0 = load i32, ptr %p, align 4
  br label %joined

other:
  br label %joined

joined:
  %1 = phi i32 [ %0, %chosen ], [ 7, %other ]
  store i32 1, ptr %q, align 4
  br i1 %c, label %chosen.1, label %other.1

chosen.1:
  %2 = load i32, ptr %p, align 4
  br label %joined.1

other.1:
  br label %joined.1

joined.1:
  %3 = phi i32 [ %2, %chosen.1 ], [ 7, %other.1 ]
  %4 = add i32 %1, %3
  ret i32 %4
}

define internal void @copyThroughPhi(ptr %out, ptr %table, i1 %c, i32 %n) #0 {
entry:
  br i1 %c, label %far, label %near

far:
  %0 = load ptr, ptr %table, align 8
  br label %done

near:
  br label %done

done:
  %1 = phi ptr [ %0, %far ], [ undef, %near ]
  %2 = phi i1 [ false, %far ], [ true, %near ]
  br i1 %2, label %chosen, label %other

chosen:
  br label %joined

other:
  %3 = load i32, ptr %1, align 4
  br label %joined

joined:
  %4 = phi i32 [ %n, %chosen ], [ %3, %other ]
  store i32 %4, ptr %out, align 4
  ret void
}

define internal i32 @storeThroughNestedChoices(ptr %p, ptr %q, i1 %c, i1 %d) #0 {
entry:
  %0 = getelementptr i8, ptr %q, i32 8
  br i1 %d, label %chosen, label %other.1

chosen:
  br i1 %c, label %chosen.1, label %other

chosen.1:
  store i32 1, ptr %p, align 4
  br label %joined

other:
  br label %joined

joined:
  %1 = phi i32 [ 7, %chosen.1 ], [ 1, %other ]
  br label %joined.1

other.1:
  store i32 1, ptr %0, align 4
  br label %joined.1

joined.1:
  %2 = phi i32 [ %1, %joined ], [ 7, %other.1 ]
  ret i32 %2
}

define internal i32 @escapes(ptr %p, ptr %slot, i1 %c) #0 {
entry:
  %own = alloca [4 x i8], align 4, addrspace(5)
  store i32 7, ptr addrspace(5) %own, align 4
  %0 = addrspacecast ptr addrspace(5) %own to ptr
  %1 = select i1 %c, ptr %p, ptr %0
  store ptr %1, ptr %slot, align 8
  %2 = load i32, ptr %1, align 4
  ret i32 %2
}

define internal i32 @offsetsAddUp(ptr %table, ptr %q, i1 %c, i1 %d) #0 {
entry:
  br i1 %c, label %far, label %near

far:
  %0 = load ptr, ptr %table, align 8
  br label %done

near:
  br label %done

done:
  %1 = phi ptr [ %0, %far ], [ undef, %near ]
  %2 = phi i1 [ false, %far ], [ true, %near ]
  br i1 %d, label %chosen, label %other.1

chosen:
  br i1 %2, label %chosen.1, label %other

chosen.1:
  br label %joined

other:
  %3 = getelementptr i8, ptr %1, i32 8
  %4 = load i32, ptr %3, align 4
  br label %joined

joined:
  %5 = phi i32 [ 7, %chosen.1 ], [ %4, %other ]
  br label %joined.1

other.1:
  %6 = getelementptr i8, ptr %q, i32 4
  %7 = load i32, ptr %6, align 4
  br label %joined.1

joined.1:
  %8 = phi i32 [ %5, %joined ], [ %7, %other.1 ]
  ret i32 %8
}
