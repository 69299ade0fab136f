// A float4 moves in one load and one store, and a short loop over a private array dissolves.
__global__ void prefix(const float4* in, float4* out) {
  float4 v = in[threadIdx.x];
  float sums[4] = {v.x, v.y, v.z, v.w};
  for (int i = 1; i < 4; i++) sums[i] += sums[i - 1];
  out[threadIdx.x] = make_float4(sums[0], sums[1], sums[2], sums[3]);
}
