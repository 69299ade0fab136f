// A formula passed by value as bytecode, with its program counter, run on a private stack.
#include <hip/hip_runtime.h>

enum Operation : unsigned char { END, INPUT, CONSTANT, ADD, MULTIPLY, MAXIMUM, NEGATE };

struct Formula {
  unsigned char code[64];
  float constant[32];
  int counter;

  __device__ unsigned char fetch() { return code[counter++]; }
};

__global__ void evaluate(Formula f, const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float stack[8];
  int top = -1;
  for (unsigned char operation = f.fetch(); operation != END; operation = f.fetch()) {
    switch (operation) {
      case INPUT: stack[++top] = in[i]; break;
      case CONSTANT: stack[++top] = f.constant[f.fetch()]; break;
      case ADD: top--, stack[top] += stack[top + 1]; break;
      case MULTIPLY: top--, stack[top] *= stack[top + 1]; break;
      case MAXIMUM: top--, stack[top] = fmaxf(stack[top], stack[top + 1]); break;
      case NEGATE: stack[top] = -stack[top]; break;
    }
  }
  out[i] = stack[0];
}
