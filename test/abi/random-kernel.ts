/**
 * Random kernels that copy, index, choose among, pass and publish structs, arrays and pointers. They follow the
 * conventions of kinds/common.h, and have no undefined behaviour: each `unsigned*` leads to at least four words that
 * belong to one thread.
 */
const PRELUDE = `#include "common.h"
struct Part { unsigned scale; unsigned word[6]; };
struct Whole { unsigned head; unsigned first[8]; short narrow[6]; Part part[2]; unsigned second[5]; unsigned tail; };
struct Holder { unsigned* pointer; unsigned count; };
__device__ unsigned heap[128][4];
__device__ unsigned* slots[128];
#define HELPERS(f, how) \\
  how unsigned f##_read(const unsigned* p, unsigned x) { return p[x % 4]; } \\
  how void f##_write(unsigned* p, unsigned x) { p[x % 4] += x; } \\
  how unsigned f##_both(unsigned* p, const unsigned* q) { *p += 5; return *q + (p == q); } \\
  how unsigned* f##_either(unsigned* p, unsigned* q, unsigned x) { return x & 1 ? p : q; } \\
  how unsigned f##_view(const Whole& w, unsigned x) { return w.head + w.first[x % 8] + w.part[x & 1].word[x % 6]; } \\
  how unsigned f##_step(Whole& w, unsigned x) { w.tail += w.second[x % 5]; return f##_view(w, w.tail); } \\
  how unsigned f##_own(Whole w, unsigned x) { w.head ^= x; return f##_step(w, x); } \\
  how Part f##_part(const Whole& w, unsigned x) { return w.part[x & 1]; } \\
  how unsigned f##_held(Holder& h, unsigned x) { return h.pointer[h.count++ % 4] + x; } \\
  how unsigned f##_walk(const unsigned* p, const unsigned* end) { unsigned s = 0; while (p < end) s = s * 3 + *p++; return s; }
HELPERS(called, CALLED)
HELPERS(inlined, __device__ __forceinline__)
`;

export function randomKernel(seed: number): string {
  let state = Math.imul(seed + 1, 2654435761);
  const below = (limit: number) => ((state = Math.imul(state, 1664525) + 1013904223) >>> 8) % limit;
  const pick = <T>(...choices: T[]) => choices[below(choices.length)];
  /** Each kernel uses a few of the forms only, or nothing would ever be left to optimise. */
  const some = (...forms: (() => string)[]) => {
    const kept = [forms[0], ...forms.filter(() => below(3) === 0)];
    return () => pick(...kept)();
  };

  const number = () => pick("x", "x", "sum", "(x / 7)", `${below(9)}u`);
  const helper = some(...[pick("called", "inlined"), "called", "inlined"].map((name) => () => name));
  const whole = some(...["a", "b", "c", "(x & 2 ? a : c)", "e"].map((name) => () => name));
  const part = some(
    () => `${whole()}.part[${number()} & 1]`,
    () => "d",
  );
  const pointer = some(
    () => `${whole()}.${pick("first", "second")}`,
    () => `(${whole()}.first + ${number()} % 5)`,
    () => `(${part()}.word + ${below(3)})`,
    () => pick("small", "(large + x % 17)", "(large + 3)"),
    () => pick("p", "q"),
    () => `table[${number()} % 3]`,
    () => pick("tile[T]", "heap[I]"),
    () => `((unsigned*)&${whole()}.part[${below(2)}])`,
    () => "holder.pointer",
  );
  const scalar = some(
    () => `${whole()}.${pick("head", "tail")}`,
    () => `${pointer()}[${number()} % 4]`,
    () => `${part()}.scale`,
    () => `${whole()}.narrow[${number()} % 6]`,
    () => `((unsigned char*)${pointer()})[${number()} % 16]`,
  );
  const target = () => pick("p", "q", `table[${number()} % 3]`, "holder.pointer");
  const action = some(
    () => `sum = sum * 3 + ${pointer()}[${number()} % 4];`,
    () => `sum = sum * 5 + ${scalar()};`,
    () => `${scalar()} += ${number()};`,
    () => `${target()} = ${pointer()};`,
    () => `${target()} = x & ${1 << below(4)} ? (unsigned*)+${pointer()} : +${pointer()};`,
    () => `${target()} = ${helper()}_either(${pointer()}, ${pointer()}, ${number()});`,
    () => `${target()} = (unsigned*)((uintptr_t)${pointer()} + 3 & ~(uintptr_t)3);`,
    () => `slots[I] = ${pointer()}; __threadfence(); ${target()} = slots[I];`,
    () => `${whole()} = ${whole()};`,
    () => `${part()} = ${pick(part(), `${helper()}_part(${whole()}, ${number()})`)};`,
    () => `memcpy(small, ${whole()}.first + ${below(4)}, ${4 + 4 * below(4)});`,
    () => `memset(${pointer()}, ${below(3)}, ${1 + below(16)});`,
    () => `sum += ${helper()}_read(${pointer()}, ${number()});`,
    () => `${helper()}_write(${pointer()}, ${number()});`,
    () => `sum += ${helper()}_both(${pointer()}, ${pointer()});`,
    () => `sum += ${helper()}_${pick("view", "step", "own")}(${whole()}, ${number()});`,
    () => `sum += ${helper()}_held(holder, ${number()});`,
    () => `{ unsigned* r = ${pointer()}; sum += ${helper()}_walk(r + 1, r + x % 5); }`,
    () => `sum += +${pointer()} == +${pointer()};`,
  );
  const statement = () =>
    pick("", "", "", `if (x & ${1 << below(6)}) `, `for (int k = 0; k < x % 3; k++) `) +
    `{ ${action()} ${below(3) ? "" : action()} }`;

  return `${PRELUDE}
${pick("KERNEL", "BOUNDED")} kernel(Whole a, Whole b, IO) {
  __shared__ unsigned tile[64][4];
  unsigned x = X, sum = 0;
  for (int k = 0; k < 4; k++) tile[T][k] = heap[I][k] = x + k;
  unsigned small[4] = {${pick("x, 2, x / 3, 4", "1, 2, 3, 4")}}, large[20] = {${pick("x, 9", "5, 6, 7, 8, 9")}};
  Whole c = ${pick("a", "b")};
  Whole& e = ${pick("a", "x & 4 ? a : b", "x & 8 ? c : b")};
  Part d = b.part[${number()} & 1];
  unsigned *p = ${pick("a.first", "small", "tile[T]", "heap[I]")}, *q = ${pick("p", "large", "c.second")};
  unsigned* table[3] = {p, ${pick("p", "q", "b.first + 2")}, q};
  Holder holder = {${pick("p", "q")}, 0};
  ${Array.from({ length: 2 + below(8) }, statement).join("\n  ")}
  out[I] = sum + ${scalar()} + 7 * ${pointer()}[x % 4];
}
`;
}
