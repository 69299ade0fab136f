define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %n) "nvvm.maxnreg"="64" #0 {
entry:
  br label %loop

loop:
  %0 = phi <3 x double> [ undef, %entry ], [ %2, %loop ]
  %1 = phi i32 [ 0, %entry ], [ %3, %loop ]
  %2 = insertelement <3 x double> %0, double 1.0, i32 %1
  %3 = add nsw i32 %1, 1
  %4 = mul nsw i32 %3, 16
  %5 = mul nsw i32 %n, 16
  %6 = icmp ne i32 %4, %5
  br i1 %6, label %loop, label %done

done:
  %7 = extractelement <3 x double> %2, i32 1
  store double %7, ptr addrspace(1) %out, align 8
  ret void
}
