// A scene passed by value; each ray keeps a pointer to the nearest sphere that it hits.
#include <hip/hip_runtime.h>

struct Sphere {
  float x, y, z, radius, shade;
};

struct Scene {
  Sphere spheres[24];
  int count;
};

__global__ void trace(Scene scene, float* image, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  float u = (float)x / width, v = (float)y / gridDim.y, nearest = 1e30f;
  const Sphere* hit = nullptr;
  for (const Sphere* s = scene.spheres; s != scene.spheres + scene.count; ++s) {
    float inside = s->radius * s->radius - (u - s->x) * (u - s->x) - (v - s->y) * (v - s->y);
    if (inside <= 0.0f) continue;
    float depth = s->z - sqrtf(inside);
    if (depth < nearest) nearest = depth, hit = s;
  }
  image[y * width + x] = hit ? hit->shade * (hit->z - nearest) / hit->radius : 0.0f;
}
