/**
 * Control flow with no masks to keep, for the functions that the flow plan finds crowded. Each lane notes the place of
 * the block that it wants next, and the wave visits every block in turn with the lanes that want it:
 *
 *     guard:   exec = the lanes whose note is this block's place;  skip on if there are none
 *              the phis, the body, and the copies for the successors' phis
 *              note = condition ? one successor : the other
 *
 * A latch that has run sends the wave back to its header.
 */
import { type Block, terminatorOf } from "../../../ir/ir.ts";
import { constant, label, type MachineBlock, vgpr, type Virtual } from "../isa/machine.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import { chooseWord } from "./conditions.ts";
import { Phis } from "./phis.ts";
import type { Selection } from "./selection.ts";

/** A fixed register is never spilled, so a guard writes no VGPR. Inside a block, its lanes may use it for anything. */
const NOTE = vgpr(0);

export class CrowdedFlow {
  private readonly s: Selection;
  private readonly phis: Phis;
  private readonly guards: MachineBlock[];
  private readonly allLanes: Virtual;

  constructor(s: Selection) {
    this.s = s;
    this.phis = new Phis(s);
    this.guards = s.plan.order.map(() => s.out.newBlock());
    this.allLanes = s.out.newMask("parked");
  }

  enter(block: Block, place: number): void {
    const { out } = this.s;
    // The constants of a loop are not loaded when no lane enters it, but its guards still run.
    out.within(out.begin(this.guards[place]), () => {
      if (place === 0) return void out.mask("mov", [out.exec], this.allLanes);
      out.mask("mov", [this.allLanes], out.exec);
      if (place === this.guards.length - 1) return;
      out.mask("mov", [out.op("v_cmp_eq_u32" as Mnemonic, constant(place), NOTE)], out.exec);
      out.put("s_cbranch_execz", [], [label(this.guards[place + 1])]);
    });
    out.begin();
    this.phis.receive(block);
  }

  leave(block: Block, place: number): void {
    const { s } = this;
    const { operands, targets } = terminatorOf(block);
    const places = targets.map((target) => s.plan.placeOf(target));
    const [first, second] = places.map((each) => constant(each));
    const wanted = second ? chooseWord(s.out, s.word(operands[0]), first, second) : first;
    for (const target of places) this.phis.send(block, target);
    s.out.move(NOTE, wanted);
    const nearest = Math.min(...places);
    if (nearest <= place) s.out.put("s_branch", [], [label(this.guards[nearest])]);
  }
}
