import { csmithProgram } from "./csmith.ts";
import { differentialSearch } from "./differential.ts";
import { randomKernel } from "./kernels/generate.ts";
import { mutationSearch } from "./mutation.ts";
import type { Search } from "./search.ts";
import { signatureSearch } from "./signatures.ts";

export const SEARCHES: Record<string, Search> = {
  kernels: differentialSearch(randomKernel, { batch: 40, hostMilliseconds: 10_000 }),
  csmith: differentialSearch(csmithProgram, { batch: 10, hostMilliseconds: 30 }),
  signatures: signatureSearch,
  mutations: mutationSearch,
};
