/** The instructions that make, compute with or use addresses. */
import { undef } from "../create.ts";
import { type AtomicOperator, Flag, type MemoryScope, type Value } from "../ir.ts";
import { alignOf, I1, I32, POINTER, structType, type Type, VOID } from "../types.ts";
import { type FunctionReader, type Head, nameOf, type ReadInstruction } from "./function-reader.ts";
import { acceptOperandComma, readAlignment } from "./read-annotations.ts";
import { firstStep, stepInto } from "./read-constants.ts";
import { MAX_OBJECT_BYTES, readAddressSpace, readPointerType, readType, strideOf } from "./read-types.ts";
import { fail, unsupported } from "./tokens.ts";

const ATOMIC_OPERATOR = /^(xchg|add|sub|and|or|xor|u?min|u?max|fadd|uinc_wrap|udec_wrap)$/;
const ORDERING = /^(unordered|monotonic|acquire|release|acq_rel|seq_cst)$/;

/** The IR's atomics are relaxed; a stronger one is that between fences. */
interface Ordering {
  scope: MemoryScope;
  releases: boolean;
  acquires: boolean;
}

function readAlloca(body: FunctionReader, { opcode, name }: Head): Value {
  const { cursor, reader, builder } = body;
  const { target } = reader.dialect;
  const type = readType(reader);
  let size = strideOf(type, target);
  let align = alignOf(type, target);
  let space = readAddressSpace(reader);
  while (acceptOperandComma(reader)) {
    if (cursor.accept("align")) align = readAlignment(reader);
    else if (cursor.is("addrspace")) space = readAddressSpace(reader);
    else {
      const count = body.typedValue();
      size *= count.op === "constant" ? Number(count.value) : unsupported(opcode, "an 'alloca' of variable size");
    }
  }
  if (!(size >= 0 && size <= MAX_OBJECT_BYTES)) fail(opcode, "the size of this 'alloca' is out of range");
  if (builder.block !== body.fn.blocks[0]) unsupported(opcode, "an 'alloca' outside the entry block");
  // NVPTX's front ends leave the cast from private memory unsaid.
  return builder.addressIn(space, builder.emit("alloca", POINTER.private, [], { size, align, name: nameOf(name) }));
}

/**
 * A `gep` for each index, with runs of constants merged. None gets an extent: the types in LLVM's instruction only
 * give strides, and its optimiser freely indexes from one member into the next.
 */
function readGetElementPointer(body: FunctionReader): Value {
  const { cursor, reader, builder } = body;
  let step = firstStep(readType(reader), reader.dialect.target);
  cursor.expect(",");
  let pointer = body.value(readPointerType(reader));
  let bytes = 0;
  for (let first = true; acceptOperandComma(reader); first = false) {
    const at = cursor.token;
    const index = body.typedValue();
    if (index.type.kind !== "integer") return unsupported(at, "an index that is not an integer");
    const known = index.op === "constant" ? index.value : undefined;
    if (!first) step = stepInto(at, step.type, known, reader.dialect.target);
    const isAlone = first && !(cursor.is(",") && cursor.peek().kind !== "metadata");
    if ("offset" in step) bytes += step.offset;
    else if (known !== undefined && !isAlone) bytes += step.stride * Number(known);
    else {
      const wide = index.type.bits < 32 ? builder.cast("sext", index, I32) : index;
      pointer = builder.gep(builder.offset(pointer, bytes), wide, step.stride);
      bytes = 0;
    }
  }
  return builder.offset(pointer, bytes);
}

function readOrdering({ cursor, reader }: FunctionReader): Ordering {
  const start = cursor.token;
  const spelled = cursor.accept("syncscope") ? cursor.parenthesized(() => cursor.take("string", "a scope").text) : "";
  const scope = scopeOf(spelled, reader.dialect.scopes) ?? unsupported(start, `the scope '${spelled}'`);
  const orderings: string[] = [];
  while (ORDERING.test(cursor.token.text)) orderings.push(cursor.next().text);
  if (orderings.length === 0) cursor.expected("a memory ordering");
  const has = (pattern: RegExp): boolean => orderings.some((ordering) => pattern.test(ordering));
  return { scope, releases: has(/rel|seq_cst/), acquires: has(/acq|seq_cst/) };
}

/** A scope that the IR lacks becomes the next wider one. */
function scopeOf(spelled: string, scopes: Record<MemoryScope, string>): MemoryScope | undefined {
  const name = spelled.replace(/-?one-as$/, "");
  if (name === "singlethread" || name === "wavefront") return "block";
  if (name === "cluster") return "device";
  return (Object.keys(scopes) as MemoryScope[]).find((scope) => scopes[scope] === name);
}

function ordered<Result>({ builder }: FunctionReader, ordering: Ordering | undefined, access: () => Result): Result {
  if (ordering?.releases) builder.emit("fence", VOID, [], { scope: ordering.scope });
  const result = access();
  if (ordering?.acquires) builder.emit("fence", VOID, [], { scope: ordering.scope });
  return result;
}

function readAlign({ cursor, reader }: FunctionReader, type: Type): number {
  if (!acceptOperandComma(reader)) return alignOf(type, reader.dialect.target);
  cursor.expect("align");
  return readAlignment(reader);
}

/** A relaxed atomic load or store is what the hardware makes of a volatile one. */
function readAccessFlags({ cursor }: FunctionReader, flags: number): { atomic: boolean; volatile: number } {
  const atomic = cursor.accept("atomic");
  cursor.accept("volatile");
  return { atomic, volatile: atomic ? Flag.Volatile : flags & Flag.Volatile };
}

export const MEMORY_INSTRUCTIONS: Record<string, ReadInstruction> = {
  alloca: readAlloca,
  getelementptr: readGetElementPointer,
  load(body, { flags }) {
    const { atomic, volatile } = readAccessFlags(body, flags);
    const type = readType(body.reader);
    const pointer = body.nextValue();
    const ordering = atomic ? readOrdering(body) : undefined;
    const align = readAlign(body, type);
    return ordered(body, ordering, () => body.builder.load(type, pointer, align, volatile));
  },
  store(body, { flags }) {
    const { atomic, volatile } = readAccessFlags(body, flags);
    const value = body.typedValue();
    const pointer = body.nextValue();
    const ordering = atomic ? readOrdering(body) : undefined;
    const align = readAlign(body, value.type);
    ordered(body, ordering, () => body.builder.store(pointer, value, align, volatile));
  },
  atomicrmw(body, { flags }) {
    const word = body.cursor.take("word", "an operation");
    if (!ATOMIC_OPERATOR.test(word.text)) unsupported(word, `'atomicrmw ${word.text}'`);
    const operands = [body.typedValue(), body.nextValue()];
    const ordering = readOrdering(body);
    const { type } = operands[1];
    readAlign(body, type);
    const detail = { operator: word.text as AtomicOperator, scope: ordering.scope };
    return ordered(body, ordering, () => body.builder.emit("atomicrmw", type, operands, detail, flags & Flag.Volatile));
  },
  cmpxchg(body, { flags }) {
    const { builder } = body;
    const operands = [body.typedValue(), body.nextValue(), body.nextValue()];
    const ordering = readOrdering(body);
    const { type } = operands[1];
    readAlign(body, type);
    const old = ordered(body, ordering, () =>
      builder.emit("cmpxchg", type, operands, { scope: ordering.scope }, flags & Flag.Volatile),
    );
    const succeeded = builder.icmp("eq", old, operands[1]);
    const half = builder.insertValue(undef(structType([type, I1])), old, 0);
    const pair = builder.insertValue(half, succeeded, 1);
    body.optional.add(succeeded).add(half).add(pair);
    return pair;
  },
  fence: (body) => body.builder.emit("fence", VOID, [], { scope: readOrdering(body).scope }),
};
