/**
 * Load forwarding. Each write to memory starts a new version of it, and so does each join of different versions. What
 * an address held at one version it still holds at a later one if no write on any path between them may touch it.
 */
import type { Target } from "../../../support/target.ts";
import { AliasAnalysis, isPlainAccess } from "../../analysis/alias.ts";
import { undef } from "../../create.ts";
import { Effect } from "../../intrinsics.ts";
import { type Block, Flag, type Instruction, type IrFunction, spaceOf, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { extractBytes } from "../../reinterpret.ts";
import { emptyTable } from "../../tables.ts";
import { sizeOf, type Type, VOID } from "../../types.ts";
import type { Simplifier } from "./simplifier.ts";

interface Version {
  /** Absent at a join. */
  readonly writer: Instruction | undefined;
  previous: Version[];
  /** The last search that came by. */
  search: number;
}

interface Content {
  readonly value: Value;
  readonly version: Version;
  readonly block: Block;
  readonly older: Content | undefined;
}

/** Bounds each search, so that a function of many stores takes linear time. */
const MAX_VERSIONS_SEARCHED = 128;

export class KnownMemory {
  private readonly fn: IrFunction;
  private readonly target: Target;
  private readonly aliases: AliasAnalysis;
  /** By the id of a load or a write: the version just after it. */
  private readonly versions: (Version | undefined)[];
  private readonly contents = new Map<Value, Content>();
  private searches = 0;

  constructor(fn: IrFunction, target: Target) {
    this.fn = fn;
    this.target = target;
    this.aliases = new AliasAnalysis(fn, target);
    this.versions = emptyTable(fn.valueCount);
    this.numberVersions();
  }

  /** Sees each instruction in dominator preorder. Returns what stands for a load or a store that is not needed. */
  visit(access: Instruction, simplifier: Simplifier): Value | undefined {
    if (!isPlainAccess(access)) return undefined;
    const { op, type, operands } = access;
    const version = this.versions[access.id]!;
    let older = this.contents.get(operands[0]);
    while (older && !simplifier.comesAfter(older.block)) older = older.older;

    let value = op === "load" ? undefined : operands[1];
    if (older && op === "store") {
      // Writing back a field that was just read keeps whole a wide store of its struct, which costs less than the
      // parts.
      const isWriteBack = value!.op === "load" && spaceOf(operands[0]) !== "private";
      if (older.value === value && !isWriteBack && this.isIntact(access, older.version, version.previous[0]))
        return undef(VOID);
    } else if (older && this.canExtract(type, older.value.type) && this.isIntact(access, older.version, version)) {
      value = extractBytes(simplifier, older.value, 0, type, this.target);
    }
    const result = op === "load" ? (value ??= simplifier.add(access)) : undefined;
    this.contents.set(operands[0], { value: value!, version, block: simplifier.block, older });
    return result;
  }

  private canExtract(part: Type, whole: Type): boolean {
    const isNumeric = ({ kind, name }: Type): boolean => (kind === "integer" && name !== "i1") || kind === "float";
    return (
      part === whole || (isNumeric(part) && isNumeric(whole) && sizeOf(part, this.target) <= sizeOf(whole, this.target))
    );
  }

  /** `since` belongs to an access that dominates this one, so every path back from `now` meets it. */
  private isIntact(access: Instruction, since: Version, now: Version): boolean {
    if (since === now || access.flags & Flag.Invariant) return true;
    const location = this.aliases.locationOf(access);
    const search = (since.search = ++this.searches);
    const worklist = [now];
    for (let steps = 0; worklist.length > 0; steps++) {
      const version = worklist.pop()!;
      if (version.search === search) continue;
      version.search = search;
      if (steps + worklist.length + version.previous.length > MAX_VERSIONS_SEARCHED) return false;
      if (version.writer && this.aliases.mayWrite(version.writer, location)) return false;
      worklist.push(...version.previous);
    }
    return true;
  }

  private numberVersions(): void {
    const { blocks, blockCount } = this.fn;
    const atEnd = emptyTable<Version>(blockCount);
    const joins: [Version, Block][] = [];
    for (const block of blocks) {
      const { predecessors } = block;
      let version = predecessors.length > 0 ? atEnd[predecessors[0].id] : undefined;
      if (!version || predecessors.some(({ id }) => atEnd[id] !== version)) {
        joins.push([(version = { writer: undefined, previous: [], search: 0 }), block]);
      }
      for (const instruction of block.instructions) {
        if (effectsOf(instruction) & Effect.Writes) version = { writer: instruction, previous: [version], search: 0 };
        this.versions[instruction.id] = version;
      }
      atEnd[block.id] = version;
    }
    for (const [version, block] of joins) version.previous = block.predecessors.map(({ id }) => atEnd[id]!);
  }
}
