// A block cipher in counter mode, passed by value with its round keys, S-box and counter.
#include <hip/hip_runtime.h>

struct Cipher {
  unsigned roundKey[32];
  unsigned char box[256];
  unsigned long long counter;
  int rounds;

  __device__ uint2 next() {
    unsigned left = counter >> 32, right = counter;
    ++counter;
    for (int r = 0; r < rounds; ++r) {
      unsigned mixed = right + roundKey[r];
      mixed = (mixed << 11 | mixed >> 21) ^ box[mixed & 255] * 0x01010101u ^ left;
      left = right;
      right = mixed;
    }
    return make_uint2(left, right);
  }
};

__global__ void encrypt(Cipher cipher, uint2* text) {
  size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  cipher.counter += i;
  uint2 pad = cipher.next();
  text[i].x ^= pad.x;
  text[i].y ^= pad.y;
}
