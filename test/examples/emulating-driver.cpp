// A stand-in for NVIDIA's driver, built against its header. It runs the examples' kernel from the PTX that it was given,
// with the arguments that it was given, on hiplet's emulator.
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <fstream>
#include <string>

static CUcontext current;
static std::string kernel;
static CUresult inContext(bool valid = true) {
  return !current ? CUDA_ERROR_INVALID_CONTEXT : valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char** text) { return *text = "the stand-in refuses", CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int) { return *device = 0, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return *context = (CUcontext)&current, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr* address, size_t size) { return *address = (CUdeviceptr)calloc(size, 1), inContext(); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) { return memcpy((void*)to, from, size), inContext(); }
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) { return memcpy(to, (void*)from, size), inContext(); }
CUresult cuModuleLoad(CUmodule* module, const char* path) { return *module = (CUmodule)strdup(path), inContext(); }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return *function = (CUfunction)module, kernel = name, inContext();
}

static std::string list(const float* values, int count) {
  std::string text;
  for (int i = 0; i < count; i++) text += (i ? "," : "") + std::to_string(values[i]);
  return "[" + text + "]";
}

CUresult cuLaunchKernel(CUfunction path, unsigned grid, unsigned, unsigned, unsigned block, unsigned, unsigned, unsigned,
                        CUstream, void** parameters, void**) {
  int* polynomial = (int*)parameters[0];
  int count = *(int*)parameters[3];
  std::ofstream("launch.json") << R"({"kernel": ")" << kernel << R"(", "grid": )" << grid << R"(, "block": )" << block
                               << R"(, "buffers": {"x": {"type": "f32", "data": )" << list(*(float**)parameters[1], count)
                               << R"(}, "y": {"type": "f32", "save": "y.npy", "length": )" << count << R"(}}, "args": [[)"
                               << polynomial[0] << "," << list((float*)polynomial + 1, 8) << R"(], "x", "y", )" << count << "]}";
  int status = system(("hiplet run polynomial.cu launch.json >&2 --code " + std::string((char*)path)).c_str());
  std::ifstream("y.npy").seekg(-count * 4, std::ios::end).read(*(char**)parameters[2], count * 4);
  return inContext(status == 0);
}
