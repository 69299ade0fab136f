/** The module's functions and globals, each made when it is first referred to. */
import { alignOf, sizeOf, valueOf } from "../frontend/ast/demand.ts";
import type { Routine, Variable } from "../frontend/ast/entities.ts";
import { CONST, hasMutableField, innermostElement, VOLATILE } from "../frontend/ast/types.ts";
import { bytesOf, type MemoryObject, objectOf, type Pointer } from "../frontend/constants/memory.ts";
import { addFunction, addGlobal, createModule } from "../ir/create.ts";
import type { Global, Initializer, IrFunction } from "../ir/ir.ts";
import type { Target } from "../support/target.ts";
import { returnTypeOf } from "./abi/calls.ts";
import { mangleRoutine, mangleVariable } from "./mangle.ts";

export class Symbols {
  readonly module = createModule();
  /** Every function that has been referred to. It grows as bodies are emitted. */
  readonly functions = new Map<Routine, IrFunction>();
  private readonly target: Target;
  private readonly globals = new Map<Variable | MemoryObject | string, Global>();
  private readonly counts = new Map<string, number>();

  constructor(target: Target) {
    this.target = target;
  }

  /** The first to ask for a symbol gets it as it is, so those that the host looks up are asked for first. */
  unique(symbol: string): string {
    const count = this.counts.get(symbol) ?? 0;
    this.counts.set(symbol, count + 1);
    return count === 0 ? symbol : this.unique(`${symbol}$${count}`);
  }

  functionFor(routine: Routine): IrFunction {
    let fn = this.functions.get(routine);
    if (!fn) {
      const symbol = routine.isLibrary ? routine.name.replace(/\W+/g, "_") : mangleRoutine(routine, this.target).symbol;
      fn = addFunction(this.module, this.unique(symbol), returnTypeOf(routine.type), routine.position);
      fn.inline = routine.inline;
      this.functions.set(routine, fn);
    }
    return fn;
  }

  globalFor(variable: Variable): Global {
    // A constant local and the object that stands in for it share their data.
    const key = (variable.isAutomatic && variable.value) || variable;
    const known = this.globals.get(key);
    if (known) return known;
    const { storage, type, position } = variable;
    const linkage = linkageOf(variable);
    const isDynamic = linkage === "dynamic";
    // Dynamic shared memory is cast to all kinds of types, and hardware aligns it for the widest.
    const align = Math.max(
      alignOf(innermostElement(type)),
      type.align ?? 1,
      variable.align ?? 1,
      isDynamic ? this.target.maxAccessBytes : 1,
    );
    const symbol = this.unique((isDynamic ? variable.name : mangleVariable(variable, this.target)) || "unnamed");
    const space = storage === "shared" || storage === "constant" ? storage : "global";
    const global = addGlobal(this.module, symbol, space, isDynamic ? 0 : sizeOf(type), align);
    // Its initialiser may hold its own address.
    this.globals.set(key, global);
    global.position = position;
    global.managed = storage === "managed";
    global.linkage = linkage;
    if (storage === "shared") return global;

    const value = valueOf(variable);
    const isConst = storage === "data" || (value !== undefined && keepsItsValue(variable));
    global.immutable = isConst && !hasMutableField(type);
    global.initializer = value ? this.initializerOf(value) : { bytes: new Uint8Array(), relocations: [] };
    return global;
  }

  stringFor(bytes: Uint8Array): Global {
    return this.dataFor(objectOf(bytes), "string", 1, bytes.join());
  }

  /** An unnamed constant. Those with one `key` are the same. */
  dataFor(object: MemoryObject, name: string, align: number, key: MemoryObject | string = object): Global {
    let global = this.globals.get(key);
    if (!global) {
      global = addGlobal(this.module, this.unique(`__${name}`), "global", object.view.byteLength, align);
      this.globals.set(key, global);
      global.immutable = true;
      global.initializer = this.initializerOf(object);
    }
    return global;
  }

  private symbolOf({ target }: Pointer): Global | IrFunction {
    if (!("kind" in target)) return this.dataFor(target, "data", this.target.maxAccessBytes);
    return target.kind === "routine" ? this.functionFor(target) : this.globalFor(target);
  }

  private initializerOf(object: MemoryObject): Initializer {
    const relocations = [...object.pointers].map(([offset, pointer]) => ({
      offset,
      target: this.symbolOf(pointer),
      addend: pointer.offset,
    }));
    return { bytes: bytesOf(object), relocations: relocations.toSorted((a, b) => a.offset - b.offset) };
  }
}

function linkageOf({ storage, isExtern, parent }: Variable): Global["linkage"] {
  if (storage === "shared") return isExtern ? "dynamic" : "internal";
  return storage === "data" || parent.kind === "routine" ? "internal" : "external";
}

/** The host may set a `__constant__` variable even if it is `const`. */
function keepsItsValue({ isConstexpr, storage, type }: Variable): boolean {
  return isConstexpr || (storage === "global" && (type.qualifiers & (CONST | VOLATILE)) === CONST);
}
