// What differs on NVIDIA in the types that the rest of the library is written over.

namespace __hiplet {
typedef unsigned lane_mask;
typedef signed char vector_char;
// Whether `__half2` and its kin have copy constructors, as far as the type traits tell.
constexpr bool pairs_have_copies = true;
}
