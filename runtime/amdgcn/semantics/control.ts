/** Branches, calls, barriers, and the registers that set a wave's modes. Waits and nops matter only to strict/. */
import { Special } from "../../../targets/amdgcn/isa/machine.ts";
import { NOWHERE, type Stop } from "../../cpu/thread.ts";
import { fail } from "../fail.ts";
import { constantOf, indexOf, scalarPair, scalarWord } from "../operands.ts";
import { rowsFor, type Semantics, type Table } from "../table.ts";
import type { Wave } from "../wave.ts";
import { bitMask, signed16, unsignedField } from "./bits.ts";

/** The hardware counts waves, whichever barrier each has come to. */
const BARRIER: Stop = { kind: "barrier", name: "barrier", site: NOWHERE, anywhere: true };
const EXIT: Stop = { kind: "exit", name: "exit", site: NOWHERE };
export const POLL: Stop = { kind: "poll", name: "poll", site: NOWHERE };

/** The numbers of hardware registers. */
const MODE = 1;
const SHADER_CYCLES = 29;
/** The numbers of messages. */
const RELEASE_VGPRS = 3;
const GET_REAL_TIME = 131;

export const nothing: Semantics = () => () => {};

function branchIf(isTaken: (wave: Wave) => boolean): Semantics {
  return ({ uses }) => {
    const distance = 4 * signed16(constantOf(uses[0]));
    return (wave) => {
      if (isTaken(wave)) wave.pc += distance;
    };
  };
}

const jump: Semantics = ({ defs, uses }) => {
  const target = uses.length > 0 ? scalarPair(uses[0]) : undefined;
  const link = defs.length > 0 ? indexOf(defs[0]) : Special.Null;
  return (wave) => {
    const next = wave.pc;
    if (target) wave.pc = Number(target(wave));
    wave.setScalar64(link, BigInt(next));
  };
};

/** The constant of s_getreg and s_setreg names some bits of a hardware register. */
function hardwareField(constant: number): { register: number; offset: number; width: number } {
  return { register: constant & 63, offset: (constant >> 6) & 31, width: ((constant >> 11) & 31) + 1 };
}

function setMode(wave: Wave, offset: number, width: number, value: number): void {
  const mask = width === 32 ? -1 << offset : bitMask(width, offset);
  wave.mode = (wave.mode & ~mask) | ((value << offset) & mask);
}

const setRegister: Semantics = ({ uses }) => {
  const { register, offset, width } = hardwareField(constantOf(uses[0]));
  if (register !== MODE) fail("unsupported", `the emulator cannot set hardware register ${register}`);
  const read = scalarWord(uses[1]);
  return (wave) => setMode(wave, offset, width, read(wave));
};

const getRegister: Semantics = ({ defs, uses }) => {
  const { register, offset, width } = hardwareField(constantOf(uses[0]));
  if (register !== MODE && register !== SHADER_CYCLES) {
    fail("unsupported", `the emulator cannot read hardware register ${register}`);
  }
  return (wave) => {
    const value = register === MODE ? wave.mode : wave.machine.instructions;
    wave.setScalar(indexOf(defs[0]), unsignedField(value, offset, width));
  };
};

/** Time is the count of instructions, so that a run can be repeated. */
const readClock: Semantics = ({ opcode, defs, uses }) => {
  if (uses.length > 0 && constantOf(uses[0]) !== GET_REAL_TIME) fail("unsupported", "the emulator lacks this message");
  const target = indexOf(defs[0]);
  if (opcode.defs[0].words === 1) return (wave) => wave.setScalar(target, wave.machine.instructions);
  return (wave) => wave.setScalar64(target, BigInt(wave.machine.instructions));
};

const trap: Semantics = () => () => fail("trap", "the kernel trapped");

export const CONTROL: Table = {
  s_branch: branchIf(() => true),
  s_cbranch_scc0: branchIf((wave) => !wave.scc),
  s_cbranch_scc1: branchIf((wave) => wave.scc),
  s_cbranch_vccz: branchIf((wave) => wave.isVccZero),
  s_cbranch_vccnz: branchIf((wave) => !wave.isVccZero),
  s_cbranch_execz: branchIf((wave) => wave.active.length === 0),
  s_cbranch_execnz: branchIf((wave) => wave.active.length > 0),
  s_getpc_b64: jump,
  s_setpc_b64: jump,
  s_swappc_b64: jump,
  s_endpgm: () => () => EXIT,
  s_barrier: () => () => BARRIER,
  s_sleep: () => () => POLL,
  s_trap: trap,
  s_sethalt: trap,
  s_code_end: () => fail("invalid-access", "control has run off the end of the code"),

  s_getreg_b32: getRegister,
  s_setreg_b32: setRegister,
  s_setreg_imm32_b32: setRegister,
  ...rowsFor({ round: 0, denorm: 4 }, (name, offset): Record<string, Semantics> => ({
    [`s_${name}_mode`]:
      ({ uses }) =>
      (wave) =>
        setMode(wave, offset, 4, constantOf(uses[0])),
  })),
  s_set_gpr_idx_on: ({ uses }) => {
    const read = scalarWord(uses[0]);
    return (wave) => {
      wave.indexed = constantOf(uses[1]) & 15;
      wave.sgprs[Special.M0] = (wave.sgprs[Special.M0] & ~0xf0ff) | (read(wave) & 0xff) | (wave.indexed << 12);
    };
  },
  s_set_gpr_idx_off: () => (wave) => {
    wave.indexed = 0;
  },

  s_memtime: readClock,
  s_memrealtime: readClock,
  s_sendmsg_rtn_b32: readClock,
  s_sendmsg_rtn_b64: readClock,
  s_sendmsg: ({ uses }) =>
    constantOf(uses[0]) === RELEASE_VGPRS ? () => {} : fail("unsupported", "the emulator lacks this message"),

  s_nop: nothing,
  s_waitcnt: nothing,
  s_waitcnt_vscnt: nothing,
  s_waitcnt_depctr: nothing,
  s_clause: nothing,
  s_delay_alu: nothing,
  s_set_inst_prefetch_distance: nothing,
  s_setprio: nothing,
  v_nop: nothing,
  // The machine has no caches.
  s_dcache_inv: nothing,
  buffer_gl0_inv: nothing,
  buffer_gl1_inv: nothing,
  buffer_wbl2: nothing,
  buffer_inv: nothing,
};
