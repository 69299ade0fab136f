/**
 * Which version of PTX a module needs. A driver refuses any version newer than itself, so the lowest reaches the most
 * machines. Versions are in tenths: 8.3 is 83. The figures are those of the PTX ISA's release notes.
 */
import { bug } from "../../support/diagnostics.ts";
import type { Target } from "../../support/target.ts";

export const VERSION_FOR = {
  tanh: 70,
  /** A pointer in an initialiser at an offset that is no multiple of 8. */
  maskedInitializer: 71,
  genericParameterAddress: 77,
  largeParameters: 81,
  kernelParameterInCallee: 83,
} as const;

/** Older versions allow this many bytes of kernel parameters. */
export const SMALL_PARAMETER_BYTES = 4096;

const CHIP_VERSIONS: Record<string, number> = {
  sm_75: 63,
  sm_80: 70,
  sm_86: 71,
  sm_87: 74,
  sm_88: 90,
  sm_89: 78,
  sm_90: 78,
  sm_90a: 80,
  sm_100: 86,
  sm_103: 88,
  sm_110: 90,
  sm_120: 87,
  sm_121: 88,
};

const FAMILY_VARIANTS = 88;

export function versionForChip({ arch }: Target): number {
  const version = CHIP_VERSIONS[arch] ?? CHIP_VERSIONS[arch.slice(0, -1)] ?? bug(`no PTX version is known for ${arch}`);
  return arch.endsWith("f") ? Math.max(version, FAMILY_VARIANTS) : version;
}

/** What inline assembly may use that is newer than the first chip to have it, newest first. */
const ASSEMBLY_FEATURES: readonly [version: number, pattern: RegExp][] = [
  [90, /\benable_smem_spilling\b|\.blocksareclusters\b/],
  [88, /\btcgen05\.ld\.red\b|\.v8\.[bsuf]32\b|\b(ld|st)\.\S*\.v4\.[bsuf]64\b/],
  [87, /\.(rs|kind::mxf4nvf4)\.|\bmma\.\S*\.m16n8k16\.\S*\.e[45]m|\bmma\.\S*\.f16\.e[45]m/],
  [86, /\bcp\.async\.bulk\.(tensor\.\dd\.)?shared::cta\.global\b|\bfence\.(acquire|release)\b|\.sync_restrict\b/],
  [85, /::ordered_metadata\b/],
  [84, /\bmma\.\S*\.e[45]m[23]\b/],
  [83, /\.b128\b|\.param::(entry|func)\b|\btensormap\b/],
  [82, /\.mmio\b|\blop3\.(and|or)\b|\bwgmma\.mma_async\.sp\b/],
  [81, /\b(multimem|(st|red)\.async)\b|\.(satfinite|oob)\.|%aggr_smem_size\b|\b(atom|red)\.\S*\.v[248]\./],
  [80, /\b(wgmma|elect|setmaxnreg|bulk|expect_tx|complete_tx|mbarrier_init)\b|\.proxy\.async\b|\.relu\.s(16|32)/],
  [80, /\.[su]16x2\b|\b(mbarrier|barrier\.cluster)\.\S*\.(cta|cluster|release|acquire|relaxed)\b|%current_graph_exec/],
  [78, /\.shared::|\bmovmatrix\b|\bcvt\.f32\.bf16\b/],
  [77, /\b(cvta|isspacep)\.(to\.)?param\b/],
  [76, /\b(szext|bmsk)\b|%reserved_smem_offset/],
  [75, /\.proxy\.alias\b|\bcp\.async\.c[ag]\b/],
  [74, /\.L[12]::|\b(createpolicy|applypriority|discard)\b/],
  [73, /\b(alloca|stacksave|stackrestore)\b/],
  [72, /\.xorsign\b/],
  [71, /\bmma\.sp\b|\.parity\b|\.and\.popc\b|\b(tex|tld4)\.\S+\s*\{[^}]*\}\s*\|/],
  [70, /\btanh\b|\bex2\.approx\.f16|\bmma\.\S*\.m8n8k128\b/],
  [65, /\b(ldmatrix|mma\.sync|cvt\.pack|abs\.(ftz\.)?f16(x2)?)\b/],
];

export function versionForAssembly(text: string): number {
  return ASSEMBLY_FEATURES.find(([, pattern]) => pattern.test(text))?.[0] ?? 0;
}
