@tile = internal addrspace(3) global [64 x float] undef, align 16
@weights = addrspace(4) global [4 x float] zeroinitializer

define ptx_kernel void @addresses(ptr addrspace(1) %data, i32 %i, i64 %j) {
  %scratch = alloca [8 x float], align 8, addrspace(5)
  %signed = getelementptr float, ptr addrspace(1) %data, i32 %i
  %before = getelementptr float, ptr addrspace(1) %signed, i32 -1
  %a = load float, ptr addrspace(1) %before, !invariant.load !{}
  %wide = zext i32 %i to i64
  %unsigned = getelementptr [3 x float], ptr addrspace(1) %data, i64 %wide
  %long = getelementptr [4 x float], ptr addrspace(1) %unsigned, i64 %j
  %b = load <4 x float>, ptr addrspace(1) %long
  %slot = getelementptr <4 x float>, ptr addrspace(3) @tile, i64 %j
  store volatile <4 x float> %b, ptr addrspace(3) %slot
  %third = getelementptr float, ptr addrspace(4) @weights, i32 2
  %c = load volatile float, ptr addrspace(4) %third
  %half = insertelement <2 x float> undef, float %a, i32 0
  %pair = insertelement <2 x float> %half, float %c, i32 1
  store <2 x float> %pair, ptr addrspace(5) %scratch, align 8
  ret void
}

; Shared address 0 is valid, so null is -1 there, and a pointer that may be null is tested.
define ptr addrspace(3) @casts(ptr addrspace(3) %shared, ptr %out) {
  %checked = addrspacecast ptr addrspace(3) %shared to ptr
  store ptr %checked, ptr %out
  %object = addrspacecast ptr addrspace(3) @tile to ptr
  %global = addrspacecast ptr %out to ptr addrspace(1)
  store ptr %object, ptr addrspace(1) %global
  %back = addrspacecast ptr %out to ptr addrspace(3)
  ret ptr addrspace(3) %back
}

define void @atomics(ptr %p, ptr addrspace(3) %shared, i32 %n, i16 %short) {
  %a = atomicrmw sub ptr %p, i32 %n syncscope("device") monotonic
  %b = atomicrmw uinc_wrap ptr addrspace(3) %shared, i32 %a syncscope("block") monotonic
  %c = atomicrmw umin ptr %p, i64 -1 monotonic
  %d = atomicrmw fadd ptr %p, half 0xH3C00 syncscope("device") monotonic
  %e = atomicrmw xchg ptr %p, float 1.0 syncscope("device") monotonic
  %f = cmpxchg ptr %p, i16 %short, i16 0 syncscope("device") monotonic monotonic
  fence syncscope("block") seq_cst
  fence syncscope("device") seq_cst
  fence seq_cst
  ret void
}
