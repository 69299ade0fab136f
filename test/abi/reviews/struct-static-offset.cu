// D98469: a load at a constant offset reads the argument itself, also when only some threads get there.
// in-place.ptx: structArgs=in-place
struct Window { int edge[4]; };

extern "C" __global__ void right_edge(int* result, Window window, int side) {
  if (side == 1) *result = window.edge[2];
}
