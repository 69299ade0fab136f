; passes: share-addresses, dead-code
define void @stencil(ptr addrspace(1) %u, i32 %row, i32 %x) {
  %left = add nsw i32 %x, -1
  %i = add nsw i32 %row, %left
  %p = getelementptr double, ptr addrspace(1) %u, i32 %i
  store double 1.0, ptr addrspace(1) %p
  %start = getelementptr double, ptr addrspace(1) %u, i32 %row
  %right = add nsw i32 %x, 1
  %wide = sext i32 %right to i64
  %q = getelementptr double, ptr addrspace(1) %start, i64 %wide
  store double 2.0, ptr addrspace(1) %q
  ret void
}

; An index that may wrap is no neighbour under a 64-bit pointer, but is under a 32-bit one.
define void @wrapping(ptr addrspace(1) %global, ptr addrspace(3) %shared, i32 %i) {
  %next = add i32 %i, 1
  %first = zext i32 %i to i64
  %second = zext i32 %next to i64
  %a = getelementptr i32, ptr addrspace(1) %global, i64 %first
  %b = getelementptr i32, ptr addrspace(1) %global, i64 %second
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(1) %b
  %c = getelementptr i32, ptr addrspace(3) %shared, i64 %first
  %d = getelementptr i32, ptr addrspace(3) %shared, i64 %second
  store i32 3, ptr addrspace(3) %c
  store i32 4, ptr addrspace(3) %d
  ret void
}

; A negative index is another address as signed than as unsigned.
define void @extensions(ptr addrspace(1) %p, i32 %i) {
  %unsigned = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %b = getelementptr i32, ptr addrspace(1) %p, i64 %unsigned
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(1) %b
  ret void
}

; The access in one arm says nothing after the join. Setting a clear bit is adding it.
define void @branches(ptr addrspace(1) %p, i32 %n, i1 %flag) {
entry:
  %i = shl nsw i32 %n, 2
  br i1 %flag, label %arm, label %join
arm:
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 1, ptr addrspace(1) %a
  br label %join
join:
  %one = or i32 %i, 1
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %one
  store i32 2, ptr addrspace(1) %b
  %three = or i32 %i, 3
  %c = getelementptr i32, ptr addrspace(1) %p, i32 %three
  store i32 3, ptr addrspace(1) %c
  %four = or i32 %i, 4
  %d = getelementptr i32, ptr addrspace(1) %p, i32 %four
  store i32 4, ptr addrspace(1) %d
  ret void
}
