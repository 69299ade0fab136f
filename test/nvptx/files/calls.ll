define ptx_kernel void @caller(ptr addrspace(1) %out, i32 %n) {
  %big = icmp sgt i32 %n, 9
  %callee = select i1 %big, ptr @split, ptr null
  %pair = call { i1, half, double } %callee(i32 %n, i1 true)
  %double = extractvalue { i1, half, double } %pair, 2
  store double %double, ptr addrspace(1) %out
  %count = call i32 @countdown({ i32, half } { i32 3, half 0xH4000 })
  store i32 %count, ptr addrspace(1) %out
  ret void
}

define { i1, half, double } @split(i32 %n, i1 %flag) noinline {
  %double = sitofp i32 %n to double
  %first = insertvalue { i1, half, double } undef, i1 %flag, 0
  %all = insertvalue { i1, half, double } %first, double %double, 2
  ret { i1, half, double } %all
}

define i32 @countdown({ i32, half } %state) noinline {
entry:
  %n = extractvalue { i32, half } %state, 0
  %finished = icmp eq i32 %n, 0
  br i1 %finished, label %done, label %again
again:
  %less = add i32 %n, -1
  %next = insertvalue { i32, half } %state, i32 %less, 0
  %result = call i32 @countdown({ i32, half } %next)
  ret i32 %result
done:
  ret i32 0
}

define ptx_kernel void @system_calls(ptr %text) {
  %memory = call ptr @hiplet.malloc(i64 16)
  %count = call i32 @hiplet.printf(ptr %text, ptr null)
  call void @hiplet.assert.fail(ptr %text, ptr %text, i32 %count, ptr %text)
  call void @hiplet.free(ptr %memory)
  ret void
}
