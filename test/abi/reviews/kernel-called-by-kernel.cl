// D69679: the body of a kernel that another kernel calls is an ordinary function, and is not coerced.
// unoptimized.ll: arch=gfx1100 coerce=backend optimize=0
__kernel void clear(__global int* cell) { *cell = 0; }

__kernel void clear_next(__global int* cell) { clear(cell + 1); }
