// D27627: in OpenCL C a plain pointer is private.
// private-zero.ll: arch=gfx1100 optimize=0 addressMap=private-zero
__kernel void mark(__global short* flag) {
  short on = 1;
  short* source = &on;
  *flag = *source;
}
