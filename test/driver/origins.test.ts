import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { withSourceComments } from "../../driver/cli/source-comments.ts";
import { assemblePtx, testWith, verifyWithLlvm } from "../support/tools.ts";

const SOURCE = `__global__ void k(int* data) {
  __shared__ int tile[64];
  int x = data[threadIdx.x]; // größer
  tile[threadIdx.x] = x;
  __syncthreads();
  data[threadIdx.x] = __shfl_xor_sync(~0u, tile[x], x);
}`;

function accesses({ origins }) {
  return origins
    .filter((origin) => origin?.space && origin.location?.line > 1)
    .map(({ location, space }) => `${location.line} ${space}`);
}

describe.each([{ arch: "sm_75" }, { arch: "gfx1100" }, { emit: "llvm" }] as const)("the origins with %o", (options) => {
  test("leave the code as it is", () => {
    const { code, origins } = compile(SOURCE, { ...options, origins: true });
    expect(code).toBe(compile(SOURCE, options).code);
    expect(origins).toHaveLength(code.split("\n").length);
  });

  test("give the line and the space of each access", () => {
    const listed = (coerce) => accesses(compile(SOURCE, { ...options, coerce, origins: true }));
    expect(listed("frontend")).toEqual(["3 global", "4 shared", "6 shared", "6 global"]);
    expect(listed("none")).toEqual(["3 generic", "4 shared", "6 shared", "6 generic"]);
  });
});

test("a step lists the IR that it prints", () => {
  const steps = [];
  compile(SOURCE, { onStep: ({ printIr, listIr }) => listIr && steps.push([printIr(), listIr()]) });
  for (const [printed, listed] of steps) expect(listed.code).toBe(printed);
  expect(accesses(steps.at(-1)[1])).toContain("4 shared");
});

testWith("ptxas", "opt-22")("the source can stand in comments of the output", () => {
  const ptx = withSourceComments(compile(SOURCE, { origins: true, fileName: "k.cu" }));
  expect(ptx).toMatch(/^\/\/ k.cu:4: tile\[threadIdx.x\] = x;\n(  .*\n)*  st.shared/m);
  assemblePtx(ptx);
  verifyWithLlvm(withSourceComments(compile(SOURCE, { origins: true, emit: "llvm" })));
});
