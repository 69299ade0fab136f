import type { Instruction, IrFunction, Module } from "../ir.ts";

export interface CallNode {
  readonly fn: IrFunction;
  /** The calls that it makes, direct or not. */
  readonly calls: Instruction<"call">[];
  /** Whom it may call, each once. A call through a pointer may reach any function whose address is taken. */
  readonly callees: Set<CallNode>;
  /** The direct calls to it. */
  readonly callers: { caller: IrFunction; call: Instruction<"call"> }[];
  /** Used other than as a callee, in code or in an initialiser. Its signature is then fixed. */
  addressTaken: boolean;
  /** It may call itself, directly or not. */
  recursive: boolean;
  /** The functions that it may call and be called by, and itself. They all have the one list. */
  component: readonly CallNode[];
}

export class CallGraph {
  /** Callees before their callers, except within a cycle. */
  readonly bottomUp: CallNode[] = [];
  private readonly nodes = new Map<IrFunction, CallNode>();

  constructor(module: Module) {
    for (const fn of module.functions) {
      this.nodes.set(fn, {
        fn,
        calls: [],
        callees: new Set(),
        callers: [],
        addressTaken: false,
        recursive: false,
        component: [],
      });
    }
    for (const { initializer } of module.globals) {
      for (const { target } of initializer?.relocations ?? []) {
        if (target.op === "function") this.nodeOf(target).addressTaken = true;
      }
    }
    const nodes = [...this.nodes.values()];
    for (const node of nodes) this.scan(node);
    const addressTaken = nodes.filter((node) => node.addressTaken);
    for (const node of nodes) {
      if (node.calls.every((call) => call.operands[0].op === "function")) continue;
      for (const callee of addressTaken) node.callees.add(callee);
    }
    this.orderComponents(nodes);
  }

  nodeOf(fn: IrFunction): CallNode {
    return this.nodes.get(fn)!;
  }

  /** `root`, and all that may run during a call to it. */
  reachableFrom(root: IrFunction): IrFunction[] {
    const reached = new Set([this.nodeOf(root)]);
    for (const node of reached) for (const callee of node.callees) reached.add(callee);
    return [...reached].map((node) => node.fn);
  }

  private scan(node: CallNode): void {
    for (const block of node.fn.blocks) {
      for (const instruction of block.instructions) {
        const { operands } = instruction;
        if (instruction.op === "call") node.calls.push(instruction);
        for (let index = 0; index < operands.length; index++) {
          const operand = operands[index];
          if (operand.op !== "function") continue;
          const used = this.nodeOf(operand);
          if (instruction.op === "call" && index === 0) {
            node.callees.add(used);
            used.callers.push({ caller: node.fn, call: instruction });
          } else used.addressTaken = true;
        }
      }
    }
  }

  /** Tarjan's strongly connected components, which come out callees first. */
  private orderComponents(nodes: CallNode[]): void {
    /** For a node on `open`, its place there; for one whose component is finished, infinity. */
    const places = new Map<CallNode, number>();
    const open: CallNode[] = [];
    const path: { place: number; lowest: number; rest: Iterator<CallNode, undefined> }[] = [];
    const enter = (node: CallNode): void => {
      places.set(node, open.length);
      path.push({ place: open.length, lowest: open.length, rest: node.callees.values() });
      open.push(node);
    };
    for (const root of nodes) {
      if (!places.has(root)) enter(root);
      for (let top = path.at(-1); top; top = path.at(-1)) {
        const callee = top.rest.next().value;
        if (callee) {
          if (places.has(callee)) top.lowest = Math.min(top.lowest, places.get(callee)!);
          else enter(callee);
          continue;
        }
        path.pop();
        if (top.lowest < top.place) {
          path.at(-1)!.lowest = Math.min(path.at(-1)!.lowest, top.lowest);
          continue;
        }
        const component = open.splice(top.place);
        for (const node of component.toReversed()) {
          places.set(node, Infinity);
          node.component = component;
          node.recursive = component.length > 1 || node.callees.has(node);
          this.bottomUp.push(node);
        }
      }
    }
  }
}
