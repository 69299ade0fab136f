// libcu++ and Thrust repeat much of the standard library under their own names.

namespace cuda {
namespace std {
using namespace ::std;

// Unlike the host's, this one knows the 16-bit floats.
template <class T> struct numeric_limits : ::std::numeric_limits<T> {};
template <> struct numeric_limits<__half> : __hiplet::float_limits<__half, 11> {};
template <> struct numeric_limits<__nv_bfloat16> : __hiplet::float_limits<__nv_bfloat16, 8> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
}

template <class A, class B> constexpr auto ceil_div(A dividend, B divisor) {
  return dividend / divisor + (dividend % divisor != 0);
}
}

namespace thrust {
using std::pair;
using std::make_pair;
using std::tuple;
using std::make_tuple;
using std::tie;
using std::get;
using std::tuple_size;
using std::tuple_element;
using std::swap;
using std::min;
using std::max;
using std::plus;
using std::minus;
using std::multiplies;
using std::divides;
using std::negate;
using std::equal_to;
using std::less;
using std::greater;
using cuda::maximum;
using cuda::minimum;
}
