; passes: gather-arguments
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()

; Only %own and %chained have an index for each lane.
define ptx_kernel void @kernel(ptr addrspace(101) byval([256 x i8]) align 4 %table, ptr addrspace(1) %data) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %fixed = load i32, ptr addrspace(101) %table
  %row = getelementptr i32, ptr addrspace(101) %table, i32 %block
  %common = load i32, ptr addrspace(101) %row
  %first = load i32, ptr addrspace(1) %data
  %chosen = getelementptr i32, ptr addrspace(101) %table, i32 %first
  %agreed = load i32, ptr addrspace(101) %chosen
  %cell = getelementptr i32, ptr addrspace(101) %row, i32 %thread
  %own = load i32, ptr addrspace(101) %cell
  %next = getelementptr i32, ptr addrspace(101) %table, i32 %own
  %chained = load i32, ptr addrspace(101) %next
  %a = add i32 %fixed, %common
  %b = add i32 %agreed, %chained
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %data
  ret void
}

; A function cannot tell where its index comes from.
define i32 @callee(ptr addrspace(101) %table, i32 %index) {
  %fixed = load i32, ptr addrspace(101) %table
  %cell = getelementptr i32, ptr addrspace(101) %table, i32 %index
  %own = load i32, ptr addrspace(101) %cell
  %sum = add i32 %fixed, %own
  ret i32 %sum
}
