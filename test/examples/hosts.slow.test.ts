/** The examples that load hiplet's PTX from C++ and from Python, on stand-ins that run it on the emulator. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../../scripts/bundle.ts";
import { shell } from "../support/command.ts";
import { scratchFolder, testWith } from "../support/tools.ts";

testWith("nvcc", "python3")("the C++ program and the CuPy script get the right values", () => {
  const cwd = scratchFolder();
  for (const folder of ["examples", "test/examples"]) cpSync(join(ROOT, folder), cwd, { recursive: true });
  // nvcc serves only as a C++ compiler that knows where cuda.h is.
  const script = `
    nvcc -shared -Xcompiler=-fPIC -cudart=none emulating-driver.cpp -o libcuda.so
    export LD_LIBRARY_PATH=.
    hiplet polynomial.cu -o polynomial.ptx
    nvcc -cudart=none host.cpp ./libcuda.so -o host
    ./host
    python3 with_cupy.py`;
  const { stdout, stderr } = shell(script, cwd);
  expect(stdout, stderr).toBe("1 6 17 34\n1 6 17 34\n");
});
