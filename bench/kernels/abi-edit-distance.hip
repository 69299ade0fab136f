// Levenshtein's distance from each word to a pattern passed by value, with one private row of the table.
#include <hip/hip_runtime.h>

struct Pattern {
  char text[32];
  int length;
};

__global__ void __launch_bounds__(128) distance(Pattern pattern, const char* letters, int* out, int words, int length) {
  int word = blockIdx.x * blockDim.x + threadIdx.x;
  int row[33];
  for (int j = 0; j <= pattern.length; ++j) row[j] = j;
  for (int i = 1; i <= length; ++i) {
    char letter = letters[(i - 1) * words + word];
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= pattern.length; ++j) {
      int above = row[j];
      row[j] = min(min(above, row[j - 1]) + 1, diagonal + (letter != pattern.text[j - 1]));
      diagonal = above;
    }
  }
  out[word] = row[pattern.length];
}
