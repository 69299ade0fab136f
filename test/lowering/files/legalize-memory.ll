; passes: legalize-memory
define void @misaligned(ptr %p) {
  %x = load float, ptr %p, align 2
  store volatile ptr %p, ptr %p, align 4
  ret void
}

define void @composites(ptr %from, ptr %to) {
  %pair = load { i1, <2 x float> }, ptr %from, align 8
  store { i1, <2 x float> } %pair, ptr %to, align 4
  %three = load <3 x i16>, ptr %from, align 8
  ret void
}

define i32 @private_atomics(ptr addrspace(5) %p, i32 %n) {
  %a = atomicrmw udec_wrap ptr addrspace(5) %p, i32 %n monotonic
  %b = atomicrmw max ptr addrspace(5) %p, i32 %a monotonic
  %c = cmpxchg ptr addrspace(5) %p, i32 %b, i32 0 monotonic monotonic
  %old = extractvalue { i32, i1 } %c, 0
  ret i32 %old
}
