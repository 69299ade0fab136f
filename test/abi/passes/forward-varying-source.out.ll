define ptx_kernel void @kernel(ptr addrspace(101) byval([256 x i8]) align 4 %s, ptr addrspace(1) %out, i32 %i, i1 %c) #0 {
entry:
  br i1 %c, label %first, label %other

first:
  br label %read

other:
  %0 = getelementptr [64 x i8], ptr addrspace(101) %s, i32 %i
  br label %read

read:
  %1 = phi ptr addrspace(101) [ %s, %first ], [ %0, %other ]
  %2 = getelementptr [8 x i8], ptr addrspace(101) %1, i32 %i
  %3 = load i64, ptr addrspace(101) %2, align 4
  store i64 %3, ptr addrspace(1) %out, align 8
  ret void
}
