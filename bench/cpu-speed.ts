/** `npm run bench-cpu`: how quickly kernels run on the CPU, with every check on. Compiling is included. */
import { Cpu } from "../driver/cpu.ts";

const SOURCE = `
__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void product(int n, const float* a, const float* b, float* c) {
  constexpr int TILE = 16;
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}`;

const filled = (length: number): Float32Array => Float32Array.from({ length }, (_, index) => Math.sin(index));

const MARKS = {
  "saxpy, 2^20 elements": {
    kernel: "saxpy",
    seconds: 1,
    grid: 4096,
    block: 256,
    values: [2 ** 20, 2.5, filled(2 ** 20), filled(2 ** 20)],
  },
  "tiled product, 256 x 256": {
    kernel: "product",
    seconds: 5,
    grid: [16, 16],
    block: [16, 16],
    values: [256, filled(2 ** 16), filled(2 ** 16), filled(2 ** 16)],
  },
};

const rows: Record<string, object> = {};
for (const [name, { kernel, seconds, values, ...shape }] of Object.entries(MARKS)) {
  for (const on of ["ir", "emulator"] as const) {
    const cpu = new Cpu({ on });
    const [start, usage] = [performance.now(), process.cpuUsage()];
    cpu
      .compile(SOURCE, { kernels: [kernel] })
      .kernel(kernel)
      .launch(shape, ...values);
    const { user, system } = process.cpuUsage(usage);
    rows[`${name}, ${on}`] = {
      seconds: Math.round((performance.now() - start) / 10) / 100,
      "CPU seconds": Math.round((user + system) / 1e4) / 100,
      "aim, seconds": seconds,
      instructions: cpu.counts!.instructions,
    };
  }
}
console.table(rows);
