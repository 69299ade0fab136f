// D98469: an address that escapes brings back the copy, of the whole struct and at its alignment.
// in-place.ptx: structArgs=in-place
struct alignas(8) Window { int edge[4]; int depth[2]; };

extern "C" __global__ void lend_edge(int* result, Window window, int side, void (*borrow)(int*)) {
  *result = window.edge[side];
  borrow(&window.edge[side]);
}
