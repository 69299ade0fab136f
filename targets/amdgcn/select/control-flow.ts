/**
 * Branches, masks and phis, as the flow plan lays them out. A region is made of these parts, any of which may be empty:
 *
 *     gather:  exec |= the lanes parked for this block
 *     guard:   skip on if there are none
 *              the phis, the body, and the copies for the successors' phis
 *     tail:    park the lanes that must wait, and go to the next block
 *
 * Every way out is spelled as a branch. tidy-branches.ts removes those that turn out to lead nowhere else.
 */
import type { Loop } from "../../../ir/analysis/loops.ts";
import { type Block, successorsOf, terminatorOf, type Value } from "../../../ir/ir.ts";
import { emptyTable } from "../../../ir/tables.ts";
import { type Places, union } from "../flow/plan.ts";
import { label, type MachineBlock, type Operand, type Virtual } from "../isa/machine.ts";
import { lanesWhere, testUniform } from "./conditions.ts";
import { Phis } from "./phis.ts";
import type { Selection } from "./selection.ts";
import { ZERO } from "./writer.ts";

/** A branch with two ways, of which `near` comes first in the order. */
interface Fork {
  readonly block: Block;
  readonly place: number;
  readonly condition: Value;
  readonly near: number;
  readonly far: number;
  readonly isNearIfTrue: boolean;
}

export class ControlFlow {
  private readonly s: Selection;
  private readonly phis: Phis;
  private readonly gathers: MachineBlock[];
  private readonly guards: MachineBlock[];
  private readonly parked: (Virtual | undefined)[];
  /** The blocks that some branch enters at `gather`. */
  private readonly gathering = new Set<number>();
  /** The blocks whose masks were given their lanes in advance: all of them, or all that will come from one loop. */
  private readonly prefilled = new Map<number, Loop | "all">();
  private tail!: MachineBlock;

  constructor(s: Selection) {
    const { order } = s.plan;
    this.s = s;
    this.phis = new Phis(s);
    this.gathers = order.map(() => s.out.newBlock());
    this.guards = order.map(() => s.out.newBlock());
    this.parked = emptyTable(order.length);
  }

  enter(block: Block, place: number): void {
    const { s } = this;
    const { out, plan } = s;
    out.begin(this.gathers[place]);
    if (this.gathering.has(place)) out.mask("or", [out.exec, this.maskOf(place)], out.exec);
    out.begin(this.guards[place]);
    this.tail = out.newBlock();
    if (plan.mayBeEmpty[place]) {
      const waiting = plan.waiting[place];
      const successors = successorsOf(block);
      // The tail of a block that only jumps past those that wait does just what a skip would.
      const sharesTail = successors.length === 1 && plan.placeOf(successors[0]) >= waiting[0];
      out.put("s_cbranch_execz", [], [sharesTail ? label(this.tail) : this.labelOfFirst(waiting)]);
      out.begin();
    }
    this.phis.receive(block);
  }

  leave(block: Block, place: number): void {
    const { s } = this;
    const { operands, targets } = terminatorOf(block);
    const [first, second] = targets.map((target) => s.plan.placeOf(target));
    if (targets.length === 1) {
      this.phis.send(block, first);
      s.out.begin(this.tail);
      const { waiting } = s.plan;
      return this.follow(place, first, first > place ? this.prefillExit(first, waiting[place]) : waiting[place]);
    }
    const fork = {
      block,
      place,
      condition: operands[0],
      near: Math.min(first, second),
      far: Math.max(first, second),
      isNearIfTrue: first < second,
    };
    if (s.isUniform(fork.condition)) this.branch(fork);
    else this.diverge(fork);
  }

  private branch({ block, place, condition, near, far, isNearIfTrue }: Fork): void {
    const { out, plan } = this.s;
    const toFar = out.newBlock();
    testUniform(this.s, condition);
    out.put(isNearIfTrue ? "s_cbranch_scc0" : "s_cbranch_scc1", [], [label(toFar)]);
    for (const target of [near, far]) {
      out.begin(target === far ? toFar : undefined);
      this.phis.send(block, target);
      this.follow(place, target, plan.waiting[place]);
    }
  }

  private diverge({ block, place, condition, near, far, isNearIfTrue }: Fork): void {
    const { s } = this;
    const { out, plan } = s;
    const waiting = plan.waiting[place];
    // Lanes that will come to the far block anyway may as well be in its mask from the start.
    const savesAll = near > place && plan.rejoins(block, far);
    const lanes = savesAll ? s.word(condition) : lanesWhere(s, condition, !isNearIfTrue);
    // The copies come after the test, whose operands they may then overwrite.
    this.phis.send(block, far);
    this.phis.send(block, near);
    if (savesAll) {
      out.put(out.maskOpcode(isNearIfTrue ? "and_saveexec" : "and_not0_saveexec"), [this.maskOf(far)], [lanes]);
      this.prefilled.set(far, "all");
    } else {
      this.park(lanes, far, waiting);
      out.mask("and_not1", [out.exec, waiting.includes(far) ? lanes : this.maskOf(far)], out.exec);
    }
    const rest = union(waiting, [far]);
    if (near > place) return this.follow(place, near, rest);
    out.put("s_cbranch_execnz", [], [label(this.guards[near])]);
    out.put("s_branch", [], [this.labelOfFirst(rest)]);
  }

  /** All the lanes that enter a loop with one exit will wait there, so its turns need not add them one by one. */
  private prefillExit(target: number, waiting: Places): Places {
    const { plan, out } = this.s;
    const loop = plan.forest.loopOf(plan.order[target]);
    const exits = loop?.header === plan.order[target] ? plan.exitsOf(loop) : [];
    if (exits.length !== 1 || this.prefilled.get(exits[0]) === "all") return waiting;
    this.park(out.exec, exits[0], waiting);
    this.prefilled.set(exits[0], loop!);
    return union(waiting, exits);
  }

  /** Takes all active lanes to `target`, and the wave to the first block that any lane wants. */
  private follow(from: number, target: number, waiting: Places): void {
    const { out } = this.s;
    if (target <= from) return void out.put("s_branch", [], [label(this.guards[target])]);
    const wanted = union(waiting, [target]);
    const [next] = wanted;
    if (next === waiting[0] && next === target) return void out.put("s_branch", [], [this.labelOfFirst(wanted)]);
    if (next !== target) {
      this.park(out.exec, target, waiting);
      out.mask("mov", [this.maskOf(next)], out.exec);
    }
    this.clearOthers(wanted);
    out.put("s_branch", [], [label(this.guards[next])]);
  }

  /** Where to go to add the lanes of the first of these blocks to the active ones. */
  private labelOfFirst(wanted: Places): Operand {
    this.clearOthers(wanted);
    this.gathering.add(wanted[0]);
    return label(this.gathers[wanted[0]]);
  }

  /** The next block may expect masks that only another way to it fills. */
  private clearOthers(wanted: Places): void {
    const expected = this.s.plan.waiting[wanted[0]];
    if (expected.length < wanted.length) return;
    const filled = new Set(wanted);
    for (const place of expected) if (!filled.has(place)) this.s.out.mask("mov", [ZERO], this.maskOf(place));
  }

  private park(lanes: Operand, target: number, waiting: Places): void {
    const [mask, source] = [this.maskOf(target), this.prefilled.get(target)];
    if (source === "all" || (source && this.s.plan.forest.contains(source, this.s.block))) return;
    if (waiting.includes(target)) this.s.out.mask("or", [mask, lanes], mask);
    else this.s.out.mask("mov", [lanes], mask);
  }

  private maskOf(place: number): Virtual {
    return (this.parked[place] ??= this.s.out.newMask("parked"));
  }
}
