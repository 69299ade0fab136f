// Joins the rows of many tensors. Their descriptions come by value, and a missing pitch is filled in.
#include <hip/hip_runtime.h>

struct Piece {
  const float* data;
  int columns, pitch;
};

struct Pieces {
  Piece piece[32];
  int count, columns;
};

__global__ void concatenate(Pieces all, float* out) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
  if (column >= all.columns) return;
  int which = 0, within = column;
  while (within >= all.piece[which].columns) within -= all.piece[which++].columns;
  Piece& from = all.piece[which];
  if (from.pitch == 0) from.pitch = from.columns;
  out[row * all.columns + column] = from.data[row * from.pitch + within];
}
