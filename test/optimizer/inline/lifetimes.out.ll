define ptx_kernel void @kernel(ptr %box, i1 %early) #0 {
entry:
  %plain = alloca [4 x i8], align 4, addrspace(5)
  %marked = alloca [4 x i8], align 4, addrspace(5)
  %kept = alloca [4 x i8], align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %marked)
  store ptr addrspace(5) %marked, ptr %box, align 8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %marked)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %kept)
  br label %entry.1

entry.1:
  store ptr addrspace(5) %kept, ptr %box, align 8
  br i1 %early, label %first, label %second

first:
  br label %returned

second:
  %0 = load i32, ptr addrspace(5) %kept, align 4
  br label %returned

returned:
  %1 = phi i32 [ 1, %first ], [ %0, %second ]
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %kept)
  store i32 %1, ptr addrspace(5) %plain, align 4
  ret void
}
