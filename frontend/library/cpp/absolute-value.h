// C++'s `abs` of an integer is signed, and OpenCL's is not.

int abs(int) __attribute__((intrinsic("abs")));
long abs(long) __attribute__((intrinsic("abs")));
long long abs(long long) __attribute__((intrinsic("abs")));
