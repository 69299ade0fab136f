// The types of CUDA's host API that kernels and the structs passed to them mention.

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;
typedef unsigned long long CUdeviceptr;
typedef unsigned long long cudaGraphConditionalHandle;

#define HANDLE(name, Opaque)                                                                                           \
  struct Opaque;                                                                                                       \
  typedef Opaque* name;

HANDLE(cudaStream_t, CUstream_st)
HANDLE(cudaEvent_t, CUevent_st)
HANDLE(cudaGraph_t, CUgraph_st)
HANDLE(cudaGraphExec_t, CUgraphExec_st)
HANDLE(cudaArray_t, cudaArray)
HANDLE(cudaMipmappedArray_t, cudaMipmappedArray)
HANDLE(cudaGraphicsResource_t, cudaGraphicsResource)
HANDLE(cublasHandle_t, cublasContext)
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;

enum cudaError : unsigned {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorUnknown = 999
};
typedef cudaError cudaError_t;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};

struct cudaExtent {
  size_t width, height, depth;
};

struct cudaPos {
  size_t x, y, z;
};

struct alignas(128) CUtensorMap_st {
  unsigned long opaque[16];
};
typedef CUtensorMap_st CUtensorMap;

// The device's own runtime needs separate compilation. Declaring it lets files mention it in code that no kernel
// reaches.
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t);
const char* cudaGetErrorString(cudaError_t);
cudaError_t cudaDeviceSynchronize();
