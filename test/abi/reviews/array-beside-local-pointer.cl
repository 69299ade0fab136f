// D33139: a `__local` pointer argument leaves no shared memory to spare, and must not keep an array from registers.
// registers.ll: arch=gfx1100 arrays=registers
// shared.ll: arch=gfx1100 arrays=shared
__kernel void corner(__local float* tile, __global int* result, int which) {
  int offset[4];
  offset[0] = -1;
  offset[1] = 1;
  offset[2] = -8;
  offset[3] = 8;
  *result = offset[which];
}
