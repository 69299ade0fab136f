define internal void @stencil(ptr addrspace(1) %u, i32 %row, i32 %x) #0 {
entry:
  %0 = add nsw i32 %x, -1
  %1 = add nsw i32 %row, %0
  %2 = getelementptr [8 x i8], ptr addrspace(1) %u, i32 %1
  store double 1.0, ptr addrspace(1) %2, align 8
  %3 = getelementptr i8, ptr addrspace(1) %2, i32 16
  store double 2.0, ptr addrspace(1) %3, align 8
  ret void
}

define internal void @wrapping(ptr addrspace(1) %global, ptr addrspace(3) %shared, i32 %i) #0 {
entry:
  %0 = add i32 %i, 1
  %1 = zext i32 %i to i64
  %2 = zext i32 %0 to i64
  %3 = getelementptr [4 x i8], ptr addrspace(1) %global, i64 %1
  %4 = getelementptr [4 x i8], ptr addrspace(1) %global, i64 %2
  store i32 1, ptr addrspace(1) %3, align 4
  store i32 2, ptr addrspace(1) %4, align 4
  %5 = getelementptr [4 x i8], ptr addrspace(3) %shared, i64 %1
  store i32 3, ptr addrspace(3) %5, align 4
  %6 = getelementptr i8, ptr addrspace(3) %5, i32 4
  store i32 4, ptr addrspace(3) %6, align 4
  ret void
}

define internal void @extensions(ptr addrspace(1) %p, i32 %i) #0 {
entry:
  %0 = zext i32 %i to i64
  %1 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %i
  %2 = getelementptr [4 x i8], ptr addrspace(1) %p, i64 %0
  store i32 1, ptr addrspace(1) %1, align 4
  store i32 2, ptr addrspace(1) %2, align 4
  ret void
}

define internal void @branches(ptr addrspace(1) %p, i32 %n, i1 %flag) #0 {
entry:
  %0 = shl nsw i32 %n, 2
  %1 = getelementptr [16 x i8], ptr addrspace(1) %p, i32 %n
  br i1 %flag, label %arm, label %join

arm:
  store i32 1, ptr addrspace(1) %1, align 4
  br label %join

join:
  %2 = getelementptr i8, ptr addrspace(1) %1, i32 4
  store i32 2, ptr addrspace(1) %2, align 4
  %3 = getelementptr i8, ptr addrspace(1) %1, i32 12
  store i32 3, ptr addrspace(1) %3, align 4
  %4 = or i32 %0, 4
  %5 = getelementptr [4 x i8], ptr addrspace(1) %p, i32 %4
  store i32 4, ptr addrspace(1) %5, align 4
  ret void
}
