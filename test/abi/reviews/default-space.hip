// D27627: a variable is made in private space and a plain pointer is generic, whichever of the two is numbered zero.
// generic-zero.ll: arch=gfx1100 coerce=none optimize=0
// private-zero.ll: arch=gfx1100 coerce=none optimize=0 addressMap=private-zero
extern "C" __global__ void mark(short* flag) {
  short on = 1;
  short* source = &on;
  *flag = *source;
}
