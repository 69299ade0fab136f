@kernel$bins = internal addrspace(3) global [2048 x i8] undef, align 4

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %i, i32 %j) "amdgpu-flat-work-group-size"="1,64" #0 {
entry:
  %0 = call i32 @llvm.amdgcn.workitem.id.z()
  %1 = call i32 @hiplet.block.size.y()
  %2 = mul nuw nsw i32 %0, %1
  %3 = call i32 @llvm.amdgcn.workitem.id.y()
  %4 = add nuw nsw i32 %2, %3
  %5 = call i32 @hiplet.block.size.x()
  %6 = mul nuw nsw i32 %4, %5
  %7 = call i32 @llvm.amdgcn.workitem.id.x()
  %8 = add nuw nsw i32 %6, %7
  %9 = getelementptr [32 x i8], ptr addrspace(3) @kernel$bins, i32 %8
  %10 = getelementptr [4 x i8], ptr addrspace(3) %9, i32 %i
  store i32 1, ptr addrspace(3) %10, align 4
  %11 = getelementptr [4 x i8], ptr addrspace(3) %9, i32 %j
  %12 = load i32, ptr addrspace(3) %11, align 4
  store i32 %12, ptr addrspace(1) %out, align 4
  ret void
}
; remark at line 4: 'bins' moved to shared memory, laid out [thread][index]: it takes 2048 bytes for 64 threads, at no cost in occupancy
