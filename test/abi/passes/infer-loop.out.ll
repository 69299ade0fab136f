@tile = internal addrspace(3) global [256 x i8] undef, align 4

define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %0 = getelementptr [4 x i8], ptr addrspace(3) @tile, i32 %n
  br label %loop

loop:
  %1 = phi ptr addrspace(3) [ %0, %entry ], [ %3, %loop ]
  %2 = atomicrmw add ptr addrspace(3) %1, i32 1 monotonic, align 4
  %3 = getelementptr [4 x i8], ptr addrspace(3) %1, i32 -1
  %4 = icmp sge ptr addrspace(3) %3, @tile
  br i1 %4, label %loop, label %done

done:
  %5 = ptrtoint ptr addrspace(3) %0 to i32
  %6 = ptrtoint ptr addrspace(3) %1 to i32
  %7 = sub i32 %5, %6
  %8 = sext i32 %7 to i64
  store i64 %8, ptr addrspace(1) %out, align 8
  ret void
}
