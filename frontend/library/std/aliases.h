// libcu++ and Thrust repeat much of the standard library under their own names.

namespace cuda {
namespace std {
using namespace ::std;

// A lookup by the types of a call's arguments follows no such directive.
using ::std::apply;
using ::std::begin;
using ::std::data;
using ::std::end;
using ::std::get;
using ::std::size;
using ::std::swap;
}

template <class A, class B> constexpr ::std::common_type_t<A, B> ceil_div(A dividend, B divisor) {
  return dividend / divisor + (dividend % divisor != 0);
}
}

namespace thrust {
using cuda::std::pair;
using cuda::std::make_pair;
using cuda::std::tuple;
using cuda::std::make_tuple;
using cuda::std::tie;
using std::get;
using std::tuple_size;
using std::tuple_element;
using std::swap;
using std::min;
using std::max;
using cuda::std::plus;
using cuda::std::minus;
using cuda::std::multiplies;
using cuda::std::divides;
using cuda::std::negate;
using cuda::std::equal_to;
using cuda::std::less;
using cuda::std::greater;
using cuda::maximum;
using cuda::minimum;
}
