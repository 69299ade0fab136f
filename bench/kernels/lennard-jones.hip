// Forces from a list of neighbours within a cutoff, in a periodic box, summed straight into memory.
#include <hip/hip_runtime.h>

struct Atom {
  float x, y, z;
  int kind;
};

__device__ float wrap(float d, float box) { return d - box * rintf(d / box); }

__global__ void forces(const Atom* __restrict__ atom, const int* __restrict__ neighbour, float3* __restrict__ force,
                       int atoms, int neighbours, float box, float cutoff) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= atoms) return;
  force[i] = make_float3(0.0f, 0.0f, 0.0f);
  for (int k = 0; k < neighbours; ++k) {
    const Atom& other = atom[neighbour[k * atoms + i]];
    float dx = wrap(atom[i].x - other.x, box), dy = wrap(atom[i].y - other.y, box), dz = wrap(atom[i].z - other.z, box);
    float square = dx * dx + dy * dy + dz * dz + 1.0f;
    if (square > cutoff * cutoff) continue;
    float inverse = 1.0f / square, sixth = inverse * inverse * inverse;
    float magnitude = 48.0f * inverse * sixth * (sixth - 0.5f);
    force[i].x += dx * magnitude;
    force[i].y += dy * magnitude;
    force[i].z += dz * magnitude;
  }
}
