__global__ void k(int n) {
  printf("%d\n, n);
}
