// A struct by value, one field written and an array indexed at run time: no copy is needed.
struct Table { float scale; float* out; float entries[16]; };

__global__ void lookup(Table table, int index) {
  table.scale *= 2;
  table.out[threadIdx.x] = table.scale * table.entries[index];
}
