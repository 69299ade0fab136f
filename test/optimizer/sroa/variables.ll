; passes: sroa

define i32 @phi_at_a_join_and_in_a_loop(i32 %n, i1 %c) {
entry:
  %sum = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %sum
  br label %head
head:
  %old = load i32, ptr addrspace(5) %sum
  %more = icmp slt i32 %old, %n
  br i1 %more, label %body, label %done
body:
  br i1 %c, label %bump, label %latch
bump:
  %new = add i32 %old, 3
  store i32 %new, ptr addrspace(5) %sum
  br label %latch
latch:
  br label %head
done:
  %result = load i32, ptr addrspace(5) %sum
  ret i32 %result
}

define i32 @address_kept_in_another_variable(i32 %x) {
  %value = alloca i32, addrspace(5)
  %pointer = alloca ptr, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %value to ptr
  store ptr %generic, ptr addrspace(5) %pointer
  %reloaded = load ptr, ptr addrspace(5) %pointer
  store i32 %x, ptr %reloaded
  %result = load i32, ptr addrspace(5) %value
  ret i32 %result
}

define i32 @irreducible(i1 %c, i32 %n) {
entry:
  %x = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %x
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr addrspace(5) %x
  %doubled = add i32 %a, %a
  store i32 %doubled, ptr addrspace(5) %x
  br label %right
right:
  %b = load i32, ptr addrspace(5) %x
  %more = icmp slt i32 %b, %n
  br i1 %more, label %left, label %done
done:
  ret i32 %b
}

define i32 @only_the_reads_are_volatile(i32 %argument) {
  %x = alloca i32, addrspace(5)
  store i32 %argument, ptr addrspace(5) %x
  %result = load volatile i32, ptr addrspace(5) %x
  ret i32 %result
}
