; passes: mark-invariant
@table = internal addrspace(1) constant [2 x i32] [i32 1, i32 2]
@counter = addrspace(1) global i32 0

; Only the loads from %read, round a loop too, and from @table are invariant.
define ptx_kernel void @kernel(ptr addrspace(1) noalias %read, ptr addrspace(1) noalias %written, ptr addrspace(1) noalias %published, ptr addrspace(1) %plain, i1 %flag) {
entry:
  br label %loop
loop:
  %walker = phi ptr addrspace(1) [ %read, %entry ], [ %next, %loop ]
  %drifter = phi ptr addrspace(1) [ %read, %entry ], [ %plain, %loop ]
  %a = load i32, ptr addrspace(1) %walker
  %b = load i32, ptr addrspace(1) %drifter
  %next = getelementptr i32, ptr addrspace(1) %walker, i32 1
  br i1 %flag, label %loop, label %done
done:
  %c = load i32, ptr addrspace(1) @table
  %d = load i32, ptr addrspace(1) @counter
  %e = load volatile i32, ptr addrspace(1) %read
  %f = load i32, ptr addrspace(1) %written
  %g = load i32, ptr addrspace(1) %published
  %either = select i1 %flag, ptr addrspace(1) %written, ptr addrspace(1) %plain
  store ptr addrspace(1) %published, ptr addrspace(1) %either
  ret void
}

; The caller may write what a device function only reads.
define i32 @callee(ptr addrspace(1) noalias %p) {
  %x = load i32, ptr addrspace(1) %p
  ret i32 %x
}

define ptx_kernel void @only_restricted_pointers_are_written(ptr addrspace(1) %in, ptr addrspace(1) noalias %out) {
entry:
  %value = load i32, ptr addrspace(1) %in
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @a_restricted_pointer_gets_out(ptr addrspace(1) noalias %out, ptr addrspace(3) %slot) {
entry:
  store ptr addrspace(1) %out, ptr addrspace(3) %slot
  store i32 1, ptr addrspace(1) %out
  %again = load ptr addrspace(1), ptr addrspace(3) %slot
  %value = load i32, ptr addrspace(1) %again
  store i32 %value, ptr addrspace(3) %slot
  ret void
}

; A test of its alignment does not let a pointer go, but any other use of its address does.
define ptx_kernel void @addresses(ptr addrspace(1) noalias %tested, ptr addrspace(1) noalias %rounded, ptr addrspace(1) %out) {
entry:
  %address = ptrtoint ptr addrspace(1) %tested to i64
  %low = and i64 %address, 15
  store i64 %low, ptr addrspace(1) %out
  %other = ptrtoint ptr addrspace(1) %rounded to i64
  %high = and i64 %other, -16
  store i64 %high, ptr addrspace(1) %out
  %a = load i32, ptr addrspace(1) %tested
  %b = load i32, ptr addrspace(1) %rounded
  ret void
}
