@table = internal addrspace(1) constant [2 x i32] [i32 1, i32 2], align 4
@counter = addrspace(1) externally_initialized global [4 x i8] zeroinitializer, align 4

define ptx_kernel void @kernel(ptr addrspace(1) noalias %read, ptr addrspace(1) noalias %written, ptr addrspace(1) noalias %published, ptr addrspace(1) %plain, i1 %flag) #0 {
entry:
  br label %loop

loop:
  %0 = phi ptr addrspace(1) [ %read, %entry ], [ %4, %loop ]
  %1 = phi ptr addrspace(1) [ %read, %entry ], [ %plain, %loop ]
  %2 = load i32, ptr addrspace(1) %0, align 4, !invariant.load !{}
  %3 = load i32, ptr addrspace(1) %1, align 4
  %4 = getelementptr [4 x i8], ptr addrspace(1) %0, i32 1
  br i1 %flag, label %loop, label %done

done:
  %5 = load i32, ptr addrspace(1) @table, align 4, !invariant.load !{}
  %6 = load i32, ptr addrspace(1) @counter, align 4
  %7 = load volatile i32, ptr addrspace(1) %read, align 4
  %8 = load i32, ptr addrspace(1) %written, align 4
  %9 = load i32, ptr addrspace(1) %published, align 4
  %10 = select i1 %flag, ptr addrspace(1) %written, ptr addrspace(1) %plain
  store ptr addrspace(1) %published, ptr addrspace(1) %10, align 8
  ret void
}

define internal i32 @callee(ptr addrspace(1) noalias %p) #0 {
entry:
  %0 = load i32, ptr addrspace(1) %p, align 4
  ret i32 %0
}

define ptx_kernel void @only_restricted_pointers_are_written(ptr addrspace(1) %in, ptr addrspace(1) noalias %out) #0 {
entry:
  %0 = load i32, ptr addrspace(1) %in, align 4, !invariant.load !{}
  store i32 %0, ptr addrspace(1) %out, align 4
  ret void
}

define ptx_kernel void @a_restricted_pointer_gets_out(ptr addrspace(1) noalias %out, ptr addrspace(3) %slot) #0 {
entry:
  store ptr addrspace(1) %out, ptr addrspace(3) %slot, align 8
  store i32 1, ptr addrspace(1) %out, align 4
  %0 = load ptr addrspace(1), ptr addrspace(3) %slot, align 8
  %1 = load i32, ptr addrspace(1) %0, align 4
  store i32 %1, ptr addrspace(3) %slot, align 4
  ret void
}

define ptx_kernel void @addresses(ptr addrspace(1) noalias %tested, ptr addrspace(1) noalias %rounded, ptr addrspace(1) %out) #0 {
entry:
  %0 = ptrtoint ptr addrspace(1) %tested to i64
  %1 = and i64 %0, 15
  store i64 %1, ptr addrspace(1) %out, align 8
  %2 = ptrtoint ptr addrspace(1) %rounded to i64
  %3 = and i64 %2, -16
  store i64 %3, ptr addrspace(1) %out, align 8
  %4 = load i32, ptr addrspace(1) %tested, align 4, !invariant.load !{}
  %5 = load i32, ptr addrspace(1) %rounded, align 4
  ret void
}
