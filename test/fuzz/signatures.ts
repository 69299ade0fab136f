/** Random structs and kernel signatures, against nvcc's and clang's sizes, offsets and symbols. */
import { nvccPtxOf } from "../../bench/nvcc-ptx.ts";
import { kernelsOfPtx } from "../../bench/ptx-kernels.ts";
import { compile } from "../../driver/api.ts";
import { Cpu } from "../../driver/cpu.ts";
import { kernelsOfAmdAssembly } from "../support/amd-kernels.ts";
import { runTool } from "../support/tools.ts";
import { Random } from "./random.ts";
import type { Outcome, Search } from "./search.ts";

const INTEGERS = { char: 8, "unsigned char": 8, short: 16, "unsigned short": 16, int: 32, unsigned: 32, long: 64 };
const SCALARS = [...Object.keys(INTEGERS), "signed char", "unsigned long long", "bool", "float", "double", "char16_t"];
/** A wider bit-field may touch nine bytes, which is refused. */
const MAX_PACKED_BITS = 57;

/**
 * A namespace of types, kernels that take them, and an array `facts` of their sizes, alignments and offsets. Bit-fields
 * have no offset, but move the fields that follow. `allowsQuirks` allows what nvcc's device side lays out unlike its own
 * host compiler: anything but plain scalars and named bit-fields in a packed struct, a packed base, and several bases.
 */
function randomDeclarations(seed: number, allowsQuirks: boolean): string {
  const random = new Random(seed);
  const types = ["Color", "Small"];
  const bases: string[] = [];
  const facts: string[] = [];
  const valueType = (): string =>
    random.pick(
      () => random.pick(...SCALARS),
      () => random.pick(...SCALARS),
      () => random.pick(...types),
      () => random.pick(...types),
      () => `${random.pick("", "const ", "volatile ", "const volatile ")}Same<${valueType()}>*`,
      () =>
        random.oneIn(2)
          ? `Box<${valueType()}, ${random.between(1, 3)}>`
          : `inner::Pair<${valueType()}, ${valueType()}>`,
      () => `Same<${random.pick(`void (*)(${valueType()}, ${valueType()})`, `Same<${valueType()}> (*)[3]`)}>`,
    )();

  // Empty bases that share a base cannot share an address, and push each other along.
  const isHierarchy = random.oneIn(3);
  const records = random.list(2, isHierarchy ? 8 : 5, (index) => {
    const name = `Record${index}`;
    const key = random.oneIn(6) ? "union" : "struct";
    const packing = random.pick("none", "none", "none", "none", "attribute", "pragma");
    const isFree = allowsQuirks || packing === "none";
    const isEmpty = isHierarchy && (index < 2 || random.oneIn(2));
    const [least, most] = isEmpty ? [0, 0] : [random.oneIn(4) ? 0 : 1, random.pick(1, 6)];
    const fields = random.list(least, most, (at) => {
      const field = `f${index}_${at}`;
      if (random.oneIn(4)) {
        const [type, bits] = random.pick(...Object.entries(INTEGERS));
        return isFree && random.oneIn(5)
          ? `${type} : ${random.pick(0, 3)};`
          : `${type} ${field} : ${random.between(1, packing === "none" ? bits : Math.min(bits, MAX_PACKED_BITS))};`;
      }
      facts.push(`__builtin_offsetof(${name}, ${field})`);
      const aligned = isFree && random.oneIn(8) ? ` __attribute__((aligned(${2 ** random.below(5)})))` : "";
      return `${isFree ? valueType() : random.pick(...SCALARS)} ${field}${random.oneIn(4) ? `[${random.between(1, 3)}]` : ""}${aligned};`;
    });
    // A constructor lets a derived class use the padding at the end.
    if (random.oneIn(4)) fields.push(`__host__ __device__ ${name}();`);
    const parents = key === "struct" && isFree ? bases.filter(() => random.oneIn(isHierarchy ? 2 : 3)) : [];
    if (!allowsQuirks) parents.splice(0, parents.length - 1);
    const attributes = [packing === "attribute" && "packed", random.oneIn(6) && `aligned(${2 ** random.below(6)})`];
    const head = `${key} __attribute__((${attributes.filter(Boolean)})) ${name}`;
    const text = `${head}${parents.length > 0 ? ` : ${parents.join(", ")}` : ""} { ${fields.join(" ")} };`;
    types.push(name);
    if (key === "struct" && isFree) bases.push(name);
    facts.push(`sizeof(${name})`, `alignof(${name})`);
    return packing === "pragma" ? `#pragma pack(push, ${2 ** random.below(4)})\n${text}\n#pragma pack(pop)` : text;
  });

  const parameters = () => random.list(1, 4, valueType).join(", ");
  const [first, count] = [valueType(), random.between(1, 3)];
  const dependent = random.list(1, 3, () =>
    random.pick("T", "Same<T>*", "Box<T, N>", "inner::Pair<T, T>*", valueType()),
  );
  const instantiated = dependent.map((type) => type.replace(/\bT\b/g, first).replace(/\bN\b/, `${count}`));
  return `namespace sample${seed} {
enum Color { RED }; enum class Small : ${random.pick("char", "short", "long")} {};
template <class T> using Same = T;
template <class T, int N> struct Box { T items[N]; };
namespace inner { template <class A, class B> struct Pair { A first; B second; }; }
${records.join("\n")}
__global__ void plain(${parameters()}) {}
namespace inner { __global__ void nested(${parameters()}) {} }
template <class T, int N> __global__ void generic(${dependent.join(", ")}) {}
template __global__ void generic<${first}, ${count}>(${instantiated.join(", ")});
__device__ unsigned facts[] = {${facts.join(", ")}};
}`;
}

interface Peer {
  name: string;
  arch: string;
  allowsQuirks: boolean;
  /** Each kernel's symbol, with the offsets and sizes of its parameters. Throws if the source has an error. */
  kernelsOf(source: string): Map<string, string>;
}

const PEERS: Peer[] = [
  {
    name: "nvcc",
    arch: "sm_75",
    allowsQuirks: false,
    kernelsOf: (source) => kernelsOfPtx(nvccPtxOf(source)),
  },
  {
    name: "clang",
    arch: "gfx1100",
    allowsQuirks: true,
    kernelsOf(source) {
      const keywords = ["global", "device", "host"].map((word) => `-D__${word}__=__attribute__((${word}))`);
      const options = "-x hip --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib --offload-arch=gfx1100";
      return kernelsOfAmdAssembly(
        runTool("clang-22", [...`${options} -w -O1 -S -o - -`.split(" "), ...keywords], source),
      );
    },
  },
];

/** hiplet's answers, and the source with an assertion of each fact, for the peer to judge. */
function claimsAbout(source: string, arch: string): { kernels: Map<string, string>; asserted: string } {
  const program = new Cpu().compile(source, { arch, optimize: 0 });
  const values = program.variable(program.variables[0].symbol).read() as number[];
  const assertions = (_: string, list: string) =>
    list
      .split(/(?<=\)), /)
      .map((fact, index) => `static_assert(${fact} == ${values[index]}, "${fact} == ${values[index]}");`)
      .join("\n");
  const { kernels } = compile(source, { arch, emit: "llvm" });
  const layoutOf = ({ parameters }: (typeof kernels)[number]) =>
    parameters.map((p) => `${p.offset}+${p.size}`).join(" ");
  return {
    kernels: new Map(kernels.map((kernel) => [kernel.symbol, layoutOf(kernel)])),
    asserted: source.replace(/^__device__ unsigned facts.*\{(.*)\};/m, assertions),
  };
}

function differenceFrom({ name, arch, kernelsOf }: Peer, sources: string[]): string | undefined {
  try {
    const claims = sources.map((source) => claimsAbout(source, arch));
    const ours = new Map(claims.flatMap(({ kernels }) => [...kernels]));
    for (const [symbol, layout] of kernelsOf(claims.map(({ asserted }) => asserted).join("\n"))) {
      if (ours.get(symbol) === layout) continue;
      return `${name} has ${symbol} ${layout}, and hiplet ${ours.get(symbol) ?? [...ours.keys()].join(" ")}`;
    }
    return undefined;
  } catch (thrown) {
    return (thrown as Error).message;
  }
}

/** All at once, and by halves if something differs. */
function check(peer: Peer, sources: string[]): Outcome[] {
  const message = differenceFrom(peer, sources);
  if (!message) return sources.map(() => "agreed");
  if (sources.length === 1) return [{ message, files: { "signatures.cu": sources[0] } }];
  const half = sources.length >> 1;
  return [...check(peer, sources.slice(0, half)), ...check(peer, sources.slice(half))];
}

export const signatureSearch: Search = {
  batch: 50,
  run(seeds) {
    const [first, second] = PEERS.map((peer) =>
      check(
        peer,
        seeds.map((seed) => randomDeclarations(seed, peer.allowsQuirks)),
      ),
    );
    return first.map((outcome, index) => (outcome === "agreed" ? second[index] : outcome));
  },
};
