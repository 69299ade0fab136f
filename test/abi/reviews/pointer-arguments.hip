// D69679: with a pair of casts from a pass, or with global parameters from the front end, both accesses are global.
// none.ll: arch=gfx1100 coerce=none
// backend.ll: arch=gfx1100 coerce=backend
// frontend.ll: arch=gfx1100 coerce=frontend
// backend-unoptimized.ll: arch=gfx1100 coerce=backend optimize=0
// frontend-unoptimized.ll: arch=gfx1100 coerce=frontend optimize=0
extern "C" __global__ void relay(float* to, const float* from) { *to = *from; }
