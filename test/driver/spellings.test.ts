import { expect, test } from "vitest";
import { translateSpellings } from "../../driver/cli/spellings.ts";

test.each([
  ["-arch=sm_90 -arch compute_80 --offload-arch=gfx942:xnack-", "--arch sm_90 --arch sm_80 --arch gfx942"],
  [
    "-gencode arch=compute_86,code=sm_86 --generate-code=arch=compute_90,code=lto_90",
    "--gencode sm_86 --gencode sm_90",
  ],
  [
    "--use_fast_math -ffast-math --fmad=false -fmad true -ffp-contract=off",
    "--fast-math --fast-math --no-contract --no-contract",
  ],
  ["-std=gnu++17 -x cu -maxrregcount=32 -lineinfo", "--std c++17 -x cuda --max-registers 32 --line-info"],
  ["-include a.h -isystem b -MD -MF c.d", "--include a.h -I b --deps --deps-file c.d"],
  ["-ptx -S -Wall -Xcompiler -O0 -Xptxas=-v --expt-relaxed-constexpr -rdc=false a.cu", "a.cu"],
  ["-DS -Ic -O3 -o - --code k.ptx -- -S", "-DS -Ic -O3 -o - --code k.ptx -- -S"],
])("%s", (theirs, ours) => {
  expect(translateSpellings(theirs.split(" ")).join(" ")).toBe(ours);
});

test.each([
  ["-rdc=true", "-rdc=true is not supported"],
  ["--ftz=true", "-ftz=true without the rest of --fast-math is not supported"],
  ["-c", "making an object file, a cubin or a fat binary without 'hiplet nvcc' is not supported"],
  ["-arch", "-arch needs a value"],
])("refuses %s", (option, message) => {
  expect(() => translateSpellings([option])).toThrow(message);
});
