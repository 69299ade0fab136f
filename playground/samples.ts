/** The files of samples/, each with the settings that show one argument of docs/strategies.md. */
import addressSpaces from "samples/address-spaces.hip";
import addressSpacesLaunch from "samples/address-spaces.launch.json";
import matmul from "samples/matmul.hip";
import matmulLaunch from "samples/matmul.launch.json";
import privateArray from "samples/private-array.hip";
import privateArrayLaunch from "samples/private-array.launch.json";
import saxpy from "samples/saxpy.hip";
import saxpyLaunch from "samples/saxpy.launch.json";
import structParameter from "samples/struct-parameter.hip";
import structParameterLaunch from "samples/struct-parameter.launch.json";
import structTables from "samples/struct-tables.hip";
import structTablesLaunch from "samples/struct-tables.launch.json";
import { DEFAULT_STRATEGIES, type Strategies } from "../driver/api.ts";
import type { State } from "./state.ts";

export interface Sample {
  group: string;
  title: string;
  /** What to look at. Code stands between backticks. */
  hint: string;
  state: State;
}

const SAXPY = { source: saxpy, launch: saxpyLaunch };
const TABLES = { source: structTables, launch: structTablesLaunch };
const TOP_EIGHT = { source: privateArray, launch: privateArrayLaunch };
const AMD_IR = { arch: "gfx1100", emit: "llvm" } as const;

const BLANK = `__global__ void scale(float* data, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] *= factor;
  if (i == 0) printf("data[0] is now %f\\n", data[0]);
}
`;

function stateOf(given: Partial<State>, a: Partial<Strategies>, b: Partial<Strategies> = {}): State {
  return {
    source: BLANK,
    language: "hip",
    arch: "sm_90",
    emit: "asm",
    optimize: 2,
    fastMath: false,
    strategies: [
      { ...DEFAULT_STRATEGIES, ...a },
      { ...DEFAULT_STRATEGIES, ...b },
    ],
    side: 1,
    view: "compare",
    step: 1,
    launch: null,
    ...given,
  };
}

const REVIEWS = "What LLVM's reviews argued over";
const BEYOND = "Beyond LLVM";
const PLAIN = "Kernels to start from";

/** The page opens on the first. */
export const SAMPLES: Sample[] = [
  {
    group: BEYOND,
    title: "Searching a struct in place",
    hint: "A pointer walks through `b`, so A copies the whole struct to private memory in every thread. B reads it where it is, with `ld.param`.",
    state: stateOf({ source: structParameter, launch: structParameterLaunch }, { structArgs: "in-place" }),
  },
  {
    group: BEYOND,
    title: "Arrays without bank conflicts",
    hint: "Both move `best` to shared memory. In A a thread's elements lie 4 bytes apart, and lanes meet in a bank. B interleaves the threads.",
    state: stateOf(TOP_EIGHT, { arrays: "shared" }),
  },
  {
    group: BEYOND,
    title: "Helpers cloned for each space",
    hint: "`window` is not inlined, so it is cloned for the spaces of its callers. Only B knows that the host's pointers are global: no generic access is left.",
    state: stateOf({ source: addressSpaces, launch: addressSpacesLaunch }, { coerce: "none" }),
  },
  {
    group: REVIEWS,
    title: "Who makes pointers global",
    hint: "In A a pass casts each pointer argument, which leaves a `cvta`. In B the front end declares them global. Set coerce to `none` to see generic accesses.",
    state: stateOf(SAXPY, { coerce: "backend" }),
  },
  {
    group: REVIEWS,
    title: "Structs without a copy",
    hint: "`t` is only read. A copies it to private memory all the same, in a loop of `st.local`. B indexes the parameter itself.",
    state: stateOf(TABLES, { structArgs: "copy" }, { structArgs: "in-place" }),
  },
  {
    group: REVIEWS,
    title: "Indirect kernel arguments",
    hint: "A takes `t` as one value and stores it piece by piece, which no pass can undo. B takes it `byref` in constant space, and needs no `alloca`.",
    state: stateOf({ ...TABLES, ...AMD_IR }, { structArgs: "direct" }, { structArgs: "in-place" }),
  },
  {
    group: REVIEWS,
    title: "Private arrays",
    hint: "`best` is indexed at run time. A leaves it in private memory. B keeps it in registers, and pays with a `selp` for each element.",
    state: stateOf(TOP_EIGHT, { arrays: "memory" }, { arrays: "registers" }),
  },
  {
    group: REVIEWS,
    title: "The default address space",
    hint: "A numbers private space 0, so its `alloca` names no space. B numbers it 5. Only the IR differs: switch to AMDGCN, and the code is the same.",
    state: stateOf({ ...TOP_EIGHT, ...AMD_IR }, { arrays: "memory", addressMap: "private-zero" }, { arrays: "memory" }),
  },
  {
    group: PLAIN,
    title: "Tiled matrix product",
    hint: "Click a line on either side to see its counterparts. Each access has the colour of its address space.",
    state: stateOf({ source: matmul, launch: matmulLaunch, view: "output" }, { coerce: "none" }),
  },
  {
    group: PLAIN,
    title: "A small kernel of your own",
    hint: "The output follows as you type. Run fills in a launch from the kernel's signature.",
    state: stateOf({ language: "cuda", view: "output" }, { coerce: "none" }),
  },
];

/** The sample that has this source and these strategies, so that its hint still holds. */
export function sampleOf({ source, strategies }: State): Sample | undefined {
  return SAMPLES.find(
    ({ state }) => state.source === source && JSON.stringify(state.strategies) === JSON.stringify(strategies),
  );
}
