// D79744: the argument is `byref` in the constant segment and the variable is a copy of it, which the optimiser can
// remove. Passed as a value and stored, it leaves its copy behind. `noalias` stays in the signature either way.
// unoptimized.ll: arch=gfx1100 structArgs=in-place optimize=0
// in-place.ll: arch=gfx1100 structArgs=in-place
// direct.ll: arch=gfx1100 structArgs=direct
struct Palette { float shade[3]; };

extern "C" __global__ void paint(Palette palette, float* __restrict__ pixel, int index) { *pixel = palette.shade[index]; }
