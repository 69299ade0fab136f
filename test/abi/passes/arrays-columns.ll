; An array of { i32, double } is two vectors, and the pointer that walks it a row number.
; passes: promote-arrays
; options: arrays=registers
define ptx_kernel void @kernel(ptr addrspace(1) %out, i32 %n) {
entry:
  %stack = alloca [48 x i8], align 8, addrspace(5)
  %end = getelementptr [16 x i8], ptr addrspace(5) %stack, i32 %n
  br label %loop

loop:
  %top = phi ptr addrspace(5) [ %stack, %entry ], [ %next, %loop ]
  store i32 %n, ptr addrspace(5) %top
  %weight = getelementptr i8, ptr addrspace(5) %top, i32 8
  store double 1.0, ptr addrspace(5) %weight
  %next = getelementptr i8, ptr addrspace(5) %top, i32 16
  %again = icmp ne ptr addrspace(5) %next, %end
  br i1 %again, label %loop, label %done

done:
  %second = getelementptr i8, ptr addrspace(5) %stack, i32 24
  %x = load double, ptr addrspace(5) %second
  store double %x, ptr addrspace(1) %out
  ret void
}
