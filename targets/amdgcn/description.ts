/** AMD's chips, under each of the two numberings of address spaces. */
import type { Strategies } from "../../support/options.ts";
import type { AddressSpace, Target } from "../../support/target.ts";

/** The unit that blocks share is a work-group processor on gfx1100, and a compute unit on gfx942. */
type Chip = [generation: number, lanes: 32 | 64, sharedKiB: number, registers: number, threads: number, blocks: number];

const CHIPS: Chip[] = [
  [1100, 32, 128, 4 * 1536 * 32, 2048, 32],
  [942, 64, 64, 4 * 512 * 64, 2048, 16],
];

const LAYOUT_REST =
  "p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-" +
  "v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32";

interface AddressMap {
  numbers: Record<AddressSpace, number>;
  dataLayout: string;
}

const ADDRESS_MAPS: Record<Strategies["addressMap"], AddressMap> = {
  "generic-zero": {
    numbers: { generic: 0, global: 1, shared: 3, constant: 4, private: 5, parameter: 4 },
    dataLayout: `e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-${LAYOUT_REST}-A5-G1-ni:7:8:9`,
  },
  "private-zero": {
    numbers: { generic: 4, global: 1, shared: 3, constant: 2, private: 0, parameter: 2 },
    dataLayout: `e-m:e-p:32:32-p1:64:64-p2:64:64-p3:32:32-p4:64:64-p5:32:32-${LAYOUT_REST}-G1-ni:7:8:9`,
  },
};

function describe([generation, lanes, sharedKiB, registers, threads, blocks]: Chip, map: AddressMap): Target {
  const { numbers, dataLayout } = map;
  return {
    family: "amdgcn",
    arch: `gfx${generation}`,
    generation,
    triple: "amdgcn-amd-amdhsa",
    dataLayout,
    warpSize: lanes,
    spaces: {
      generic: { number: numbers.generic, pointerBits: 64, nullValue: 0 },
      global: { number: numbers.global, pointerBits: 64, nullValue: 0 },
      shared: { number: numbers.shared, pointerBits: 32, nullValue: -1 },
      constant: { number: numbers.constant, pointerBits: 64, nullValue: 0 },
      private: { number: numbers.private, pointerBits: 32, nullValue: -1 },
      parameter: { number: numbers.parameter, pointerBits: 64, nullValue: 0 },
    },
    maxAccessBytes: 16,
    maxBlockThreads: 1024,
    // The hardware limits neither parameters nor constants. These let through whatever NVIDIA's chips take.
    maxParameterBytes: 32764,
    maxConstantBytes: 2 ** 31 - 1,
    maxStaticSharedBytes: 64 * 1024,
    occupancy: { sharedBytes: sharedKiB * 1024, reservedSharedBytes: 0, registers, threads, blocks },
  };
}

export function amdgcnTargets(addressMap: Strategies["addressMap"]): Target[] {
  return CHIPS.map((chip) => describe(chip, ADDRESS_MAPS[addressMap]));
}
