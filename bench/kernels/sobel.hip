// Edges of an image of three bytes to a pixel, with the filters in local tables.
#include <hip/hip_runtime.h>

__global__ void sobel(const unsigned char* in, unsigned char* out, int width, int height) {
  const int alongX[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}, alongY[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1) return;
  for (int channel = 0; channel < 3; channel++) {
    int gx = 0, gy = 0;
    for (int j = -1; j <= 1; j++)
      for (int i = -1; i <= 1; i++) {
        int pixel = in[((y + j) * width + x + i) * 3 + channel];
        gx += alongX[j + 1][i + 1] * pixel;
        gy += alongY[j + 1][i + 1] * pixel;
      }
    int edge = abs(gx) + abs(gy);
    out[(y * width + x) * 3 + channel] = edge > 255 ? 255 : edge;
  }
}
