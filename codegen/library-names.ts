/** Where the toolkits' symbols spell a type of the built-in library otherwise than its source does. */
import type { Target } from "../support/target.ts";

/** The library has one class for both vendors' names. */
const AMD_NAMES = new Map([
  ["__nv_bfloat16", "__hip_bfloat16"],
  ["__nv_bfloat162", "__hip_bfloat162"],
  ["CUstream_st", "ihipStream_t"],
  ["CUevent_st", "ihipEvent_t"],
  ["cudaArray", "hipArray"],
  ["cudaPitchedPtr", "hipPitchedPtr"],
  ["cudaExtent", "hipExtent"],
  ["cudaPos", "hipPos"],
]);

export function vendorName(name: string, target: Target): string {
  return (target.family === "amdgcn" && AMD_NAMES.get(name)) || name;
}

/** The inline namespace in which CUDA 13 keeps the members of this one, if any. */
export function versionOf(namespace: string, { family, generation }: Target): string | undefined {
  if (family !== "nvptx") return undefined;
  if (namespace === "cub") return `CUB_300001_SM_${generation}`;
  if (namespace === "thrust") return `THRUST_300001_SM_${generation}_NS`;
  return namespace === "cuda" || namespace === "cuda::std" ? "__4" : undefined;
}
