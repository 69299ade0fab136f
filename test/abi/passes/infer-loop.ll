; A loop's pointer, its comparison and its distance all become shared. The comparison becomes signed.
; passes: infer-spaces
@tile = addrspace(3) global [64 x i32] undef

define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %n) {
entry:
  %first = addrspacecast ptr addrspace(3) @tile to ptr
  %last = getelementptr i32, ptr %first, i32 %n
  br label %loop

loop:
  %p = phi ptr [ %last, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %next = getelementptr i32, ptr %p, i32 -1
  %again = icmp uge ptr %next, %first
  br i1 %again, label %loop, label %done

done:
  %a = ptrtoint ptr %last to i64
  %b = ptrtoint ptr %p to i64
  %distance = sub i64 %a, %b
  store i64 %distance, ptr addrspace(1) %out
  ret void
}
