; A variable that only a choice keeps in memory becomes values.
; passes: branch-on-choices
define float @loadsShareABranch(ptr %p, i1 %c, float %f) {
  %zero = alloca [8 x i8], align 4, addrspace(5)
  store float %f, ptr addrspace(5) %zero
  %high = getelementptr i8, ptr addrspace(5) %zero, i32 4
  store float 0.0, ptr addrspace(5) %high
  %generic = addrspacecast ptr addrspace(5) %zero to ptr
  %chosen = select i1 %c, ptr %p, ptr %generic
  %x = load float, ptr %chosen
  %second = getelementptr i8, ptr %chosen, i32 4
  %y = load float, ptr %second
  %sum = fadd float %x, %y
  ret float %sum
}

define i32 @aWriteKeepsLoadsApart(ptr %p, ptr %q, i1 %c) {
  %own = alloca [4 x i8], align 4, addrspace(5)
  store i32 7, ptr addrspace(5) %own
  %generic = addrspacecast ptr addrspace(5) %own to ptr
  %chosen = select i1 %c, ptr %p, ptr %generic
  %x = load i32, ptr %chosen
  store i32 1, ptr %q
  %y = load i32, ptr %chosen
  %sum = add i32 %x, %y
  ret i32 %sum
}

define void @copyThroughPhi(ptr %out, ptr %table, i1 %c, i32 %n) {
entry:
  %own = alloca [4 x i8], align 4, addrspace(5)
  store i32 %n, ptr addrspace(5) %own
  br i1 %c, label %far, label %near

far:
  %p = load ptr, ptr %table
  br label %done

near:
  %generic = addrspacecast ptr addrspace(5) %own to ptr
  br label %done

done:
  %chosen = phi ptr [ %p, %far ], [ %generic, %near ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %chosen, i64 4, i1 false)
  ret void
}

define i32 @storeThroughNestedChoices(ptr %p, ptr %q, i1 %c, i1 %d) {
  %own = alloca [4 x i8], align 4, addrspace(5)
  store i32 7, ptr addrspace(5) %own
  %generic = addrspacecast ptr addrspace(5) %own to ptr
  %inner = select i1 %c, ptr %p, ptr %generic
  %moved = getelementptr i8, ptr %q, i32 8
  %outer = select i1 %d, ptr %inner, ptr %moved
  store i32 1, ptr %outer
  %x = load i32, ptr addrspace(5) %own
  ret i32 %x
}

; The address escapes, so a branch would free nothing.
define i32 @escapes(ptr %p, ptr %slot, i1 %c) {
  %own = alloca [4 x i8], align 4, addrspace(5)
  store i32 7, ptr addrspace(5) %own
  %generic = addrspacecast ptr addrspace(5) %own to ptr
  %chosen = select i1 %c, ptr %p, ptr %generic
  store ptr %chosen, ptr %slot
  %x = load i32, ptr %chosen
  ret i32 %x
}

; The three offsets add up to the last word of the variable, or to 8 bytes past the other address.
define i32 @offsetsAddUp(ptr %table, ptr %q, i1 %c, i1 %d) {
entry:
  %own = alloca [16 x i8], align 4, addrspace(5)
  %last = getelementptr i8, ptr addrspace(5) %own, i32 12
  store i32 7, ptr addrspace(5) %last
  br i1 %c, label %far, label %near

far:
  %p = load ptr, ptr %table
  br label %done

near:
  %generic = addrspacecast ptr addrspace(5) %own to ptr
  %second = getelementptr i8, ptr %generic, i32 4
  br label %done

done:
  %inner = phi ptr [ %p, %far ], [ %second, %near ]
  %moved = getelementptr i8, ptr %inner, i32 4
  %outer = select i1 %d, ptr %moved, ptr %q
  %word = getelementptr i8, ptr %outer, i32 4
  %x = load i32, ptr %word
  ret i32 %x
}
