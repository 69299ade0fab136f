/** The instructions that make, compute with or use addresses. */
import { undef } from "../../create.ts";
import { type AtomicOperator, Flag, type MemoryScope, type Value } from "../../ir.ts";
import { alignOf, I1, POINTER, sizeOf, structType, type Type, VOID } from "../../types.ts";
import { lookUp, type Table } from "../dialect.ts";
import { type FunctionReader, type Head, type LaunchField, nameOf, type ReadInstruction } from "./function-reader.ts";
import { oddLoad, oddStore, oddWidth } from "./odd-integers.ts";
import { readGetElementPointer } from "./address.ts";
import { acceptOperandComma, readAlignment, readAttachments } from "./annotations.ts";
import { MAX_OBJECT_BYTES, readAddressSpace, readType, strideOf } from "./types.ts";
import { fail, type Token, unsupported } from "./tokens.ts";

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
  const type = readType(reader);
  let size = strideOf(type, reader.layout);
  let align = alignOf(type, reader.layout);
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
  const variable = builder.emit("alloca", POINTER.private, [], { size, align, name: nameOf(name) });
  // NVPTX's front ends leave the cast from private memory unsaid.
  return space === "private" ? variable : body.perhaps(builder.addressIn(space, variable));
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

function readLoad(body: FunctionReader, { opcode, flags }: Head): Value {
  const { atomic, volatile } = readAccessFlags(body, flags);
  const bits = oddWidth(body.cursor.token);
  const type = readAccessedType(body, atomic);
  const pointer = body.uncast(body.nextValue());
  const ordering = atomic ? readOrdering(body) : undefined;
  const align = readAlign(body, type);
  const field = body.launchFields.get(pointer);
  if (field) return loadLaunchField(body, opcode, field, type);
  if (bits) return oddLoad(body, pointer, bits, align, volatile);
  return ordered(body, ordering, () => body.builder.load(type, pointer, align, volatile));
}

function loadLaunchField(body: FunctionReader, at: Token, { table, offset }: LaunchField, type: Type): Value {
  const snippet = lookUp(body.reader.dialect.imports, `${table}+${offset}.${type.name}`);
  // A load's metadata says nothing of the instructions that take its place.
  readAttachments(body.reader);
  if (typeof snippet === "string") return body.expand(snippet, at, type, []);
  return unsupported(at, `a load of ${type.name} from offset ${offset} of '${table}'`);
}

function readStore(body: FunctionReader, { flags }: Head): void {
  const { atomic, volatile } = readAccessFlags(body, flags);
  const bits = oddWidth(body.cursor.token);
  const value = body.value(readAccessedType(body, atomic));
  const pointer = body.nextValue();
  const ordering = atomic ? readOrdering(body) : undefined;
  const align = readAlign(body, value.type);
  if (bits) oddStore(body, pointer, value, bits, align, volatile);
  else ordered(body, ordering, () => body.builder.store(pointer, value, align, volatile));
}

/** Refuses a type whose value the IR would lay out in memory otherwise than the text does. */
function readAccessedType({ cursor, reader }: FunctionReader, atomic: boolean): Type {
  const at = cursor.token;
  const type = readType(reader);
  const differs = (part: Type): boolean => {
    if (part.kind === "struct") return part.fields.some(differs);
    if (part.kind === "vector" || part.kind === "array")
      return (part.kind === "vector" && part.element === I1) || differs(part.element);
    return part !== type && sizeOf(part, reader.layout) !== sizeOf(part, reader.dialect.target);
  };
  return differs(type) || (atomic && oddWidth(at)) ? unsupported(at, "this access to a value of this type") : type;
}

/** The value that an atomic operation takes. */
function readAtomicOperand(body: FunctionReader): Value {
  body.cursor.expect(",");
  return body.value(readAccessedType(body, true));
}

export const MEMORY_INSTRUCTIONS: Table<ReadInstruction> = {
  alloca: readAlloca,
  getelementptr: readGetElementPointer,
  load: readLoad,
  store: readStore,
  atomicrmw(body, { flags }) {
    const word = body.cursor.take("word", "an operation");
    if (!ATOMIC_OPERATOR.test(word.text)) unsupported(word, `'atomicrmw ${word.text}'`);
    const operands = [body.typedValue(), readAtomicOperand(body)];
    const ordering = readOrdering(body);
    const { type } = operands[1];
    readAlign(body, type);
    const detail = { operator: word.text as AtomicOperator, scope: ordering.scope };
    return ordered(body, ordering, () => body.builder.emit("atomicrmw", type, operands, detail, flags & Flag.Volatile));
  },
  cmpxchg(body, { flags }) {
    const { builder } = body;
    const operands = [body.typedValue(), readAtomicOperand(body), readAtomicOperand(body)];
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
