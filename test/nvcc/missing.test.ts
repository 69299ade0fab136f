import { expect, test } from "vitest";
import { hiplet, shell } from "../support/command.ts";
import { scratchFolder } from "../support/tools.ts";

test("hiplet nvcc says so if nvcc is missing, or is a script that calls it", () => {
  expect(hiplet(["/no/such/nvcc", "k.cu"])).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot run") });
  const cwd = scratchFolder({ nvcc: '#!/bin/sh\nexec hiplet nvcc "$@"\n' });
  const { status, stderr } = shell("chmod +x nvcc; PATH=$PWD:$PATH timeout 50 nvcc k.cu", cwd);
  expect([status, stderr]).toEqual([1, expect.stringContaining("leads back to hiplet")]);
});
