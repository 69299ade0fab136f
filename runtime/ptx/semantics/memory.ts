/** Moving data: between registers, and to and from memory. */
import { constant, undef } from "../../../ir/create.ts";
import { type AtomicOperator, Flag, type Value } from "../../../ir/ir.ts";
import { I1, I8, I32, I64, POINTER, type Type, vectorType, VOID } from "../../../ir/types.ts";
import type { AddressSpace } from "../../../support/target.ts";
import { narrowSum } from "../narrow-floats.ts";
import type { Operation, Semantics } from "../operation.ts";
import { B64, isFloat, PTX_TYPES, type PtxType, storageOf, U32 } from "../types.ts";

const HINTS = /^(weak|ca|cg|cs|lu|cv|wb|wt|L[12]::.*|v\d|noftz|cta|cluster|gpu|sys|relaxed|acquire)$/;

const sizeOf = (type: PtxType): number => storageOf(type).bits / 8;
const fence = (op: Operation): void => void op.builder.emit("fence", VOID, [], { scope: "device" });

/** The address, with the flags that the access's ordering calls for. */
function accessOf(op: Operation, place: number): { pointer: Value; flags: number } {
  // Through a register, a function's plain `.param` is its own stack, as `ptxas` has it, and never the kernel's.
  const space = !op.reader.fn.kernel && op.take("param") ? "private" : op.space();
  const releases = op.pick({ release: true, acq_rel: true });
  const isStrong = releases || op.take("volatile") || op.modifiers.has("relaxed") || op.modifiers.has("acquire");
  const isInvariant = op.take("nc");
  op.ignore(HINTS);
  if (releases) fence(op);
  return { pointer: op.address(place, space), flags: isStrong ? Flag.Volatile : isInvariant ? Flag.Invariant : 0 };
}

function load(op: Operation): void {
  const { pointer, flags } = accessOf(op, 1);
  const destinations = op.parts(0);
  const [element, size] = [storageOf(op.type), destinations.length * sizeOf(op.type)];
  if (destinations.length === 1) return op.result(op.builder.load(element, pointer, size, flags), destinations[0]);
  const vector = op.builder.load(vectorType(element, destinations.length), pointer, size, flags);
  destinations.forEach((destination, index) => {
    op.result(op.builder.emit("extractelement", element, [vector, constant(I32, index)], undefined), destination);
  });
}

function store(op: Operation): void {
  const { pointer, flags } = accessOf(op, 0);
  const values = op.parts(1).map((part) => op.bits(part));
  const type: Type = vectorType(values[0].type, values.length);
  const insert = (vector: Value, value: Value, index: number): Value =>
    op.builder.emit("insertelement", type, [vector, value, constant(I32, index)], undefined);
  const whole = values.length === 1 ? values[0] : values.reduce(insert, undef(type));
  op.builder.store(pointer, whole, values.length * sizeOf(op.type), flags);
}

function move(op: Operation): void {
  const [destinations, sources] = [op.parts(0), op.parts(1)];
  const part = PTX_TYPES.get(`b${storageOf(op.type).bits / sources.length}`);
  const whole =
    sources.length === 1 ? op.bits(sources[0]) : op.join(sources.map((source) => op.bits(source, part ?? op.refuse())));
  op.split(whole, destinations.length).forEach((value, index) => op.result(value, destinations[index]));
}

/** Like the hardware, it does not look for null: shared address 0 is an object's. */
function convertAddress(op: Operation): void {
  const spaces: AddressSpace[] = [op.space(), "generic"];
  const [from, to] = op.take("to") ? spaces.toReversed() : spaces;
  op.result(op.builder.cast("addrspacecast", op.toPointer(op.bits(1), from), POINTER[to], Flag.NonNull));
}

function atomic(op: Operation): void {
  const returnsOld = op.opcode === "atom";
  const { builder, type } = op;
  const place = returnsOld ? 1 : 0;
  const { pointer } = accessOf(op, place);
  const sign = type.kind === "s" ? "" : "u";
  const operators: Record<string, AtomicOperator> = {
    add: isFloat(type) ? "fadd" : "add",
    min: `${sign}min`,
    max: `${sign}max`,
    inc: "uinc_wrap",
    dec: "udec_wrap",
    and: "and",
    or: "or",
    xor: "xor",
    exch: "xchg",
  };
  const operator = op.take("cas") ? undefined : (op.pick(operators) ?? op.refuse());
  if (isFloat(type) && operator !== "fadd") op.refuse();
  const isNarrow = isFloat(type) && type.bits === 16;
  const detail = { operator: operator!, scope: "device", update: isNarrow ? narrowSum(type) : undefined } as const;
  // Of a vector, each element is atomic by itself.
  op.parts(place + 1).forEach((part, index) => {
    const value = isNarrow ? op.bits(part) : op.lanes(part)[0];
    const element = builder.offset(pointer, index * sizeOf(type));
    const old = operator
      ? builder.emit("atomicrmw", value.type, [element, value], detail)
      : builder.emit("cmpxchg", value.type, [element, value, op.bits(place + 2)], detail);
    if (returnsOld) op.result(old, op.parts(0)[index]);
  });
}

/** Copies at once, so a missing wait goes unnoticed. */
function copyAsynchronously(op: Operation): void {
  if (!op.take("async")) op.refuse();
  if (op.pick({ commit_group: true, wait_group: true, wait_all: true })) return;
  op.ignore(HINTS);
  const [to, from] = [op.address(0, op.space()), op.address(1, op.space())];
  const size = op.bits(2, B64);
  const align = size.op === "constant" ? Number(size.value) : op.refuse();
  const fourth = op.operands[3];
  const register = fourth?.kind === "name" ? op.named(fourth) : undefined;
  let copied = fourth ? op.resize(op.bits(3, U32), I64) : size;
  // A predicate there says to ignore the source.
  if (register?.op === "register" && register.type === I1) copied = op.select(op.reader.read(register), 0, size);
  op.builder.emit("memset", VOID, [to, constant(I8, 0), size], { align });
  op.builder.emit("memcpy", VOID, [to, from, copied], { align, sourceAlign: align });
}

function testSpace(op: Operation): void {
  const name = op.pick({
    global: "is.global",
    shared: "is.shared",
    "shared::cta": "is.shared",
    local: "is.private",
  } as const);
  op.result(op.builder.intrinsic(name ?? op.refuse(), I1, [op.toPointer(op.bits(1, B64), "generic")]));
}

function orderMemory(op: Operation): void {
  op.ignore(/./);
  fence(op);
}

const doNothing = (op: Operation): void => op.ignore(/./);

export const MEMORY: Semantics = {
  mov: move,
  ld: load,
  ldu: load,
  st: store,
  cvta: convertAddress,
  isspacep: testSpace,
  atom: atomic,
  red: atomic,
  cp: copyAsynchronously,
  membar: orderMemory,
  fence: orderMemory,
  prefetch: doNothing,
  prefetchu: doNothing,
  // No other grid runs at the same time.
  griddepcontrol: doNothing,
};
