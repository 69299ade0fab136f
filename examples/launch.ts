// Compiles a kernel and launches it: on the CPU, or with `--gpu` on an NVIDIA card.
import { readFileSync } from "node:fs";
import { Cpu } from "hiplet/cpu";
import { Gpu } from "hiplet/gpu";

const source = readFileSync(new URL("polynomial.cu", import.meta.url), "utf8");
const device = process.argv.includes("--gpu") ? new Gpu() : new Cpu();
const evaluate = device.compile(source, { fileName: "polynomial.cu" }).kernel("evaluate");

const x = device.upload(Float32Array.of(0, 1, 2, 3));
const y = device.allocate("f32", x.length);
evaluate.launch({ grid: 1, block: 128 }, { degree: 2, coefficients: [1, 2, 3] }, x, y, x.length);

console.log(y.read().join(" ")); // 1 6 17 34
device.dispose();
