// What differs on AMD in the types that the rest of the library is written over.

namespace __hiplet {
// HIP's masks have 64 bits on chips with 32 lanes too.
typedef unsigned long long lane_mask;
typedef char vector_char;
constexpr bool pairs_have_copies = false;
}
