/**
 * Passes a small private object to a callee by value, and returns it if the callee writes it, so that it needs no
 * address. The callee is cloned, and keeps the value in a variable of its own.
 *
 *     %state = alloca i32                            %state = alloca i32
 *     call @next(%state)                     =>      %new = call @next$value(load %state)
 *                                                    store %new, %state
 *
 * Nothing else may reach those bytes during the call: the object has not escaped, and no other argument leads to it.
 */
import { alignmentAt } from "../../../support/arithmetic.ts";
import { CallGraph } from "../../analysis/call-graph.ts";
import type { Builder } from "../../builder.ts";
import { cloneFunction } from "../../clone.ts";
import { addParameter, undef } from "../../create.ts";
import { replace } from "../../edit.ts";
import { type Instruction, type IrFunction, spaceOf, terminatorOf, type Value } from "../../ir.ts";
import { integerType, POINTER, sizeOf, structType, type Type, VOID } from "../../types.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { removeDeadSymbols } from "../scalar/dead-symbols.ts";
import { type Alloca, type Group, groupsOf, passesPrivateMemory, type Port, type Use } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import { scalarTypeOf, Usage } from "./analysis/usage.ts";
import { Patch } from "./patch.ts";
import { SymbolTable } from "./symbols.ts";

export const promoteArguments: Pass = {
  name: "promote-arguments",
  scope: "module",
  run: (context) => context.options.structArgs === "split" && new Promotion(context, 1).run(),
};

/** For later, when the arrays that could be read in place have gone. */
export const promoteArrayArguments: Pass = {
  name: "promote-array-arguments",
  scope: "module",
  run(context: PassContext): boolean {
    const { structArgs, arrays } = context.options;
    return structArgs === "split" && (arrays === "auto" || arrays === "registers") && new Promotion(context, 16).run();
  },
};

/** An argument that is to travel as `count` values of one type. */
interface Parcel {
  readonly port: Port;
  readonly type: Type;
  readonly count: number;
  readonly align: number;
  readonly written: boolean;
}

class Promotion {
  private readonly context: PassContext;
  private readonly maxValues: number;
  private readonly symbols: SymbolTable;
  private readonly clones = new Map<string, IrFunction>();

  constructor(context: PassContext, maxValues: number) {
    this.context = context;
    this.maxValues = maxValues;
    this.symbols = new SymbolTable(context.module);
  }

  run(): boolean {
    const { module, target } = this.context;
    if (!module.functions.some(passesPrivateMemory)) return false;
    const graph = new CallGraph(module);
    const summaries = new ParameterSummaries(module, target);
    // Clones join the list as they are made, and may pass their new variables on.
    const changed = changeEach(
      module.functions,
      (fn) => passesPrivateMemory(fn) && this.promoteIn(fn, graph, summaries),
    );
    if (changed) removeDeadSymbols(module);
    return changed;
  }

  private promoteIn(fn: IrFunction, graph: CallGraph, summaries: ParameterSummaries): boolean {
    const calls = new Map<Instruction, Parcel[]>();
    for (const parcel of groupsOf(summaries.analyzeAllocas(fn).objects).flatMap((group) => this.parcelsOf(group))) {
      const call = parcel.port.user;
      const callee = call.operands[0] as IrFunction;
      // A recursion that hands the pointer on unchanged needs one clone, which calls itself. Others might need many.
      const { start, end } = parcel.port.summary;
      if (callee === fn || (graph.nodeOf(callee)?.recursive && end - start === Infinity)) continue;
      calls.set(call, [...(calls.get(call) ?? []), parcel]);
    }
    if (calls.size === 0) return false;
    const patch = new Patch(fn);
    for (const [call, parcels] of calls) {
      parcels.sort((first, second) => first.port.operand - second.port.operand);
      this.rewriteCall(call, parcels, patch.before(call));
    }
    patch.apply();
    return true;
  }

  private parcelsOf({ usage, objects, webs }: Group): Parcel[] {
    if (usage & (Usage.Escapes | Usage.Returned | Usage.Volatile)) return [];
    const usesByCall = new Map<Instruction, Use[]>();
    for (const use of webs.flatMap(({ uses }) => uses)) {
      if (use.user.op === "call") usesByCall.set(use.user, [...(usesByCall.get(use.user) ?? []), use]);
    }
    return objects.flatMap(({ root, ports }) =>
      ports.flatMap((port) => {
        const uses = usesByCall.get(port.user);
        if (!uses || port.summary.usage & (Usage.Returned | Usage.Compared)) return [];
        if (uses.length > 1 && uses.some(({ summary }) => summary.usage & Usage.Writes)) return [];
        return this.parcelAt(port, root) ?? [];
      }),
    );
  }

  private parcelAt(port: Port, root: Alloca): Parcel | undefined {
    const { start, end, summary } = port;
    const align = alignmentAt(root.detail.align, start);
    if (summary.align > align || port.offset < start || port.offset > end) return undefined;
    const fits = (type: Type): boolean => (end - start) % sizeOf(type, this.context.target) === 0;
    const used = scalarTypeOf(summary);
    const type = used && fits(used) ? used : integerType(8 * alignmentAt(Math.min(align, 4), end - start));
    const count = (end - start) / sizeOf(type, this.context.target);
    if (count > this.maxValues) return undefined;
    return { port, type, count, align, written: (summary.usage & Usage.Writes) !== 0 };
  }

  private rewriteCall(call: Instruction, parcels: Parcel[], builder: Builder): void {
    const callee = this.cloneFor(call.operands[0] as IrFunction, parcels);
    const addressOf = ({ port }: Parcel): Value => builder.offset(port.object.root, port.start);
    const args = call.operands.slice(1).flatMap((argument, index) => {
      const parcel = parcels.find(({ port }) => port.operand === index + 1);
      return parcel ? this.loadAll(builder, addressOf(parcel), parcel) : [argument];
    });
    const result = builder.emit("call", callee.returnType, [callee, ...args], undefined, call.flags);
    const values = unpack(builder, result);
    replace(call, pack(builder, values.splice(0, fieldsOf(call.type).length), call.type));
    for (const parcel of parcels) {
      if (parcel.written) this.storeAll(builder, addressOf(parcel), parcel, values.splice(0, parcel.count));
    }
  }

  private cloneFor(original: IrFunction, parcels: Parcel[]): IrFunction {
    const shapes = parcels.map(({ port, type, count, align }) => [
      port.operand,
      port.offset - port.start,
      type.name,
      count,
      align,
    ]);
    const key = JSON.stringify([original.id, shapes]);
    let clone = this.clones.get(key);
    if (clone) return clone;
    clone = cloneFunction(this.context.module, original, this.symbols.derive(original.symbol, "value"));
    this.clones.set(key, clone);
    this.takeByValue(clone, parcels);
    return clone;
  }

  private takeByValue(fn: IrFunction, parcels: Parcel[]): void {
    const patch = new Patch(fn);
    const entry = patch.atEntry();
    const written = new Map<Parcel, Value>();
    fn.parameters.splice(0).forEach((pointer, index) => {
      const parcel = parcels.find(({ port }) => port.operand === index + 1);
      if (!parcel) return void fn.parameters.push(pointer);
      const { port, type, count, align } = parcel;
      const { name, position } = pointer;
      entry.position = position;
      const variable = entry.emit("alloca", POINTER.private, [], { size: port.end - port.start, align, name });
      const values = Array.from({ length: count }, () => addParameter(fn, type, name, position));
      this.storeAll(entry, variable, parcel, values);
      replace(pointer, entry.addressIn(spaceOf(pointer), entry.offset(variable, port.offset - port.start)));
      if (parcel.written) written.set(parcel, variable);
    });

    const added = [...written.keys()].flatMap(({ type, count }) => Array.from({ length: count }, () => type));
    const types = [...fieldsOf(fn.returnType), ...added];
    if (added.length > 0) fn.returnType = types.length === 1 ? types[0] : structType(types);
    for (const exit of fn.blocks.map(terminatorOf)) {
      if (exit.op !== "ret" || added.length === 0) continue;
      const builder = patch.before(exit);
      const values = exit.operands.flatMap((result) => unpack(builder, result));
      for (const [parcel, variable] of written) values.push(...this.loadAll(builder, variable, parcel));
      exit.operands = [pack(builder, values, fn.returnType)];
    }
    patch.apply();
  }

  private loadAll(builder: Builder, address: Value, { type, count, align }: Parcel): Value[] {
    const size = sizeOf(type, this.context.target);
    return Array.from({ length: count }, (_, index) =>
      builder.load(type, builder.offset(address, index * size), alignmentAt(align, index * size)),
    );
  }

  private storeAll(builder: Builder, address: Value, { type, align }: Parcel, values: Value[]): void {
    const size = sizeOf(type, this.context.target);
    for (const [index, value] of values.entries()) {
      builder.store(builder.offset(address, index * size), value, alignmentAt(align, index * size));
    }
  }
}

function fieldsOf(type: Type): readonly Type[] {
  return type.kind === "struct" ? type.fields : type === VOID ? [] : [type];
}

function unpack(builder: Builder, value: Value): Value[] {
  const isStruct = value.type.kind === "struct";
  return fieldsOf(value.type).map((_, index) => (isStruct ? builder.extractValue(value, index) : value));
}

function pack(builder: Builder, values: Value[], type: Type): Value {
  if (type.kind !== "struct") return values[0] ?? undef(type);
  return values.reduce((whole: Value, value, index) => builder.insertValue(whole, value, index), undef(type));
}
