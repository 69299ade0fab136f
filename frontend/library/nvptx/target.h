// What differs on NVIDIA in the types that the rest of the library is written over.

namespace __hiplet {
typedef unsigned lane_mask;
typedef signed char vector_char;
}
