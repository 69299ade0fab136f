// Between generic pointers and the addresses within one space that inline PTX takes.

#define SPACE(name, space)                                                                                             \
  size_t __cvta_generic_to_##name(const void* pointer) {                                                               \
    size_t address;                                                                                                    \
    asm("cvta.to." space ".u64 %0, %1;" : "=l"(address) : "l"(pointer));                                               \
    return address;                                                                                                    \
  }                                                                                                                    \
  void* __cvta_##name##_to_generic(size_t address) {                                                                   \
    void* pointer;                                                                                                     \
    asm("cvta." space ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                                                  \
    return pointer;                                                                                                    \
  }

SPACE(global, "global")
SPACE(shared, "shared")
SPACE(constant, "const")
SPACE(local, "local")

unsigned __isConstant(const void* pointer) {
  unsigned answer;
  asm("{ .reg .pred p; isspacep.const p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(answer) : "l"(pointer));
  return answer;
}
