// A stand-in for NVIDIA's driver, built against its header so that every symbol and parameter is the real one.
// Its one kernel adds an int to a buffer. FAILURE names what goes wrong.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>

static bool fails(const char* how) { return getenv("FAILURE") && !strcmp(getenv("FAILURE"), how); }
static CUcontext current;
static int mostDynamicShared = 49152;
static CUresult inContext(bool valid = true) {
  return current != (CUcontext)&current ? CUDA_ERROR_INVALID_CONTEXT : valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned) { return fails("card") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return *version = 12040, CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char** text) { return *text = "something odd", CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { return *count = 1, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int) { return *device = 0, CUDA_SUCCESS; }
CUresult cuDeviceGetName(char* name, int size, CUdevice) { return snprintf(name, size, "Fake 9000"), CUDA_SUCCESS; }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice) {
  if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *value = fails("old") ? 6 : 8;
  if (which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = 6;
  if (which == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) *value = 100000;
  return CUDA_SUCCESS;
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return *context = (CUcontext)&current, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuCtxSetLimit(CUlimit which, size_t bytes) { return inContext(which == CU_LIMIT_STACK_SIZE && bytes <= 512 * 1024); }
CUresult cuCtxSynchronize() { return fails("fault") ? CUDA_ERROR_ILLEGAL_ADDRESS : fails("odd") ? CUDA_ERROR_UNKNOWN : inContext(); }

CUresult cuMemGetInfo(size_t* free, size_t* total) { return *free = 5, *total = 9, inContext(); }
CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  return fails("memory") ? CUDA_ERROR_OUT_OF_MEMORY : (*address = (CUdeviceptr)malloc(size), inContext(size > 0));
}
CUresult cuMemFree(CUdeviceptr address) { return free((void*)address), inContext(); }
CUresult cuMemsetD8(CUdeviceptr to, unsigned char byte, size_t size) { return memset((void*)to, byte, size), inContext(); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) { return memcpy((void*)to, from, size), inContext(); }
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) { return memcpy(to, (void*)from, size), inContext(); }

CUresult cuModuleLoadDataEx(CUmodule*, const void* ptx, unsigned count, CUjit_option* options, void** values) {
  if (fails("version")) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  if (!fails("ptx")) return inContext(strstr((const char*)ptx, ".target sm_86"));
  if (count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER && options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
    snprintf((char*)values[0], (size_t)values[1], "line 1: no");
  return CUDA_ERROR_INVALID_PTX;
}
CUresult cuModuleUnload(CUmodule) { return inContext(); }
CUresult cuModuleGetFunction(CUfunction*, CUmodule, const char* name) { return inContext(!strcmp(name, "_Z3addiPi")); }
static int bias;
CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t*, CUmodule, const char*) { return *address = (CUdeviceptr)&bias, inContext(); }
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction) {
  if (which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) *value = 256;
  if (which == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) *value = 16;
  if (which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) *value = mostDynamicShared;
  return inContext();
}
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute which, int value) {
  return mostDynamicShared = value, inContext(which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
}
CUresult cuLaunchKernel(CUfunction, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned shared, CUstream stream, void** parameters, void** extra) {
  for (unsigned i = 0; i < blockX; i++) (*(int**)parameters[1])[i] += *(int*)parameters[0] + bias;
  printf("%u %u %u, %u %u %u\n", gridX, gridY, gridZ, blockX, blockY, blockZ);
  return inContext(shared <= mostDynamicShared && !stream && !extra);
}

CUresult cuEventCreate(CUevent*, unsigned) { return inContext(); }
CUresult cuEventDestroy(CUevent) { return inContext(); }
CUresult cuEventRecord(CUevent, CUstream) { return inContext(); }
CUresult cuEventElapsedTime(float* milliseconds, CUevent, CUevent) { return *milliseconds = 1.5f, inContext(); }
// Newer headers rename the function above; drivers keep both.
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent, CUevent) { return *milliseconds = 1.5f, inContext(); }
#endif
