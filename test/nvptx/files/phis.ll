; The next values are computed straight into the phis' registers.
define float @in_place(ptr addrspace(1) %start, i32 %n) {
entry:
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %start, %entry ], [ %after, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %x = load float, ptr addrspace(1) %p
  %more = fadd float %sum, %x
  %after = getelementptr float, ptr addrspace(1) %p, i32 1
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret float %more
}

; Two phis trade values, and a third is still wanted after the loop.
define i32 @swap_and_keep(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, %a
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}

; The store reads %p after %after is computed, through an offset and through a truncation that have no code.
define void @hidden_uses(ptr addrspace(1) %start, i32 %n) {
entry:
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %start, %entry ], [ %after, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %field = getelementptr i8, ptr addrspace(1) %p, i32 3
  %byte = trunc i32 %i to i8
  %after = getelementptr i8, ptr addrspace(1) %p, i32 4
  %next = add i32 %i, 1
  store i8 %byte, ptr addrspace(1) %field
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The inner loop comes round to read %i again after %next is computed.
define void @shared_latch(ptr addrspace(1) %p) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %inner ]
  br label %inner
inner:
  %next = add i32 %i, 1
  %seen = load volatile i32, ptr addrspace(1) %p
  %waiting = icmp eq i32 %seen, %next
  br i1 %waiting, label %inner, label %outer
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

; One register carries the sum into both loops, round them and out.
define float @nested(i32 %n, i1 %again) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %outer, label %done
outer:
  %outerSum = phi float [ 0.0, %entry ], [ %more, %latch ]
  br label %inner
inner:
  %innerSum = phi float [ %outerSum, %outer ], [ %more, %inner ]
  %more = fadd float %innerSum, 1.0
  br i1 %again, label %inner, label %latch
latch:
  br i1 %again, label %outer, label %done
done:
  %result = phi float [ 0.0, %entry ], [ %more, %latch ]
  ret float %result
}
