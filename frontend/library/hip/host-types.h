// HIP's names for the types of the host API.

typedef cudaStream_t hipStream_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaArray_t hipArray_t;
typedef cudaPitchedPtr hipPitchedPtr;
typedef cudaExtent hipExtent;
typedef cudaPos hipPos;
typedef void* hipDeviceptr_t;

enum hipError_t : unsigned { hipSuccess = 0, hipErrorInvalidValue = 1, hipErrorOutOfMemory = 2, hipErrorUnknown = 999 };
