// D98469: so does a load at a dynamic offset, which used to make every thread copy the struct.
// copy.ptx: structArgs=copy
// in-place.ptx: structArgs=in-place
struct Window { int edge[4]; };

extern "C" __global__ void any_edge(int* result, Window window, int side) { *result = window.edge[side]; }
