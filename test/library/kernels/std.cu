#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdint>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/array>
#include <cuda/std/tuple>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <functional>
#include <limits>
#include <thrust/complex.h>
#include <tuple>
#include <type_traits>
#include <utility>

__global__ void __launch_bounds__(1) lookup_by_argument() {
  cuda::std::array<int, 2> a = {1, 2}, b = {3, 4};
  swap(a, b);
  auto [first, second] = a;
  auto [letter, count] = cuda::std::make_tuple('a', 2);
  assert(first == 3 && second == 4 && b[0] == 1 && letter == 'a' && count == 2);
}

using namespace std;

enum class Small : uint8_t {};
struct Base {};
struct Derived : Base {
  int member;
};

static_assert(is_integral_v<const bool> && !is_integral<Small>::value && is_floating_point_v<volatile double>);
static_assert(is_signed_v<float> && is_signed_v<int8_t> && !is_signed_v<Base> && is_unsigned_v<bool> &&
              !is_unsigned_v<int*>);
static_assert(is_pointer_v<int* const> && is_array_v<const int[2]> && is_function_v<int()> && !is_function_v<int&>);
static_assert(is_const_v<int* const> && !is_const_v<const int*> && is_scalar_v<Small> && !is_object_v<void>);
static_assert(is_base_of_v<Base, Derived> && is_convertible_v<Derived*, Base*> && !is_convertible<Small, int>::value);
static_assert(is_same_v<decay_t<const int (&)[3]>, const int*> && is_same_v<decay_t<const int&>, int>);
static_assert(is_same_v<make_unsigned_t<const long long>, const unsigned long long> &&
              is_same_v<make_signed_t<Small>, int8_t>);
static_assert(is_same_v<common_type_t<char, float, long>, float> && is_same_v<underlying_type_t<Small>, unsigned char>);
static_assert(is_same_v<remove_all_extents_t<int[2][3]>, int> && extent_v<int[2][3], 1> == 3 &&
              rank<int[2][3]>::value == 2);
static_assert(is_same_v<add_lvalue_reference_t<void>, void> && is_same_v<add_pointer_t<int&>, int*>);
static_assert(conjunction_v<> && !conjunction_v<true_type, false_type> && disjunction_v<false_type, is_void<void>>);
static_assert(is_same_v<invoke_result_t<plus<>, int, double>, double> && !is_invocable_v<int, int>);
static_assert(is_same_v<make_index_sequence<5>, index_sequence<0, 1, 2, 3, 4>> &&
              make_index_sequence<300>::size() == 300);
static_assert(alignof(aligned_storage<5, 4>::type) == 4 && sizeof(aligned_storage_t<5, 4>) == 8);
static_assert(is_integral_v<__int128> && is_signed_v<__int128> && is_unsigned_v<const unsigned __int128> &&
              is_same_v<make_unsigned_t<__int128>, unsigned __int128>);
struct Doubler {
  __device__ int operator()(int x) const { return 2 * x; }
};
static_assert(sizeof(tuple<Doubler, int>) == 4 && sizeof(cuda::std::tuple<Doubler, int, Doubler>) == 8);
static_assert(sizeof(array<double, 0>) == 1 && sizeof(cuda::std::array<double, 0>) == 8);
static_assert(sizeof(tuple<char, int, char>) == 12 && is_same_v<tuple_element_t<1, const pair<int, char>>, const char>);

typedef numeric_limits<float> Floats;
typedef numeric_limits<const double> Doubles;
static_assert(numeric_limits<int8_t>::min() == -128 && numeric_limits<uint64_t>::max() == ULLONG_MAX);
static_assert(numeric_limits<long>::lowest() == LONG_MIN && numeric_limits<bool>::max() &&
              numeric_limits<int>::digits10 == 9);
static_assert(Floats::max() == FLT_MAX && Floats::lowest() == -FLT_MAX && Floats::min() == FLT_MIN);
static_assert(Floats::epsilon() == FLT_EPSILON && Floats::round_error() == 0.5f && Floats::infinity() > FLT_MAX);
static_assert(Floats::digits10 == 6 && Floats::max_digits10 == 9 && Floats::min_exponent == -125 &&
              Floats::min_exponent10 == -37);
static_assert(Doubles::max() == DBL_MAX && Doubles::lowest() == -DBL_MAX &&
              Doubles::denorm_min() == 4.9406564584124654e-324);
static_assert(Doubles::digits10 == 15 && Doubles::max_exponent10 == 308 && Doubles::min_exponent10 == -307);
static_assert(!numeric_limits<Base>::is_specialized && !numeric_limits<half>::is_specialized);

static_assert(std::min({3, 1, 2}) == 1 && std::max(1, 2, greater<int>()) == 1 && std::clamp(7, 0, 5) == 5);

__global__ void __launch_bounds__(1) small_float_limits() {
  assert(float(cuda::std::numeric_limits<half>::max()) == 65504 &&
         float(cuda::std::numeric_limits<half>::epsilon()) == 0x1p-10f);
  assert(float(cuda::std::numeric_limits<nv_bfloat16>::lowest()) == -0x1.fep127f);
  assert(cuda::std::numeric_limits<int>::max() == INT_MAX && Floats::quiet_NaN() != Floats::quiet_NaN());
}

__global__ void __launch_bounds__(1) eight_bit_limits() {
  typedef cuda::std::numeric_limits<__nv_fp8_e4m3> Precise;
  typedef cuda::std::numeric_limits<volatile __nv_fp8_e5m2> Wide;
  assert(float(Precise::max()) == 448 && float(Precise::min()) == 0x1p-6f && float(Precise::epsilon()) == 0.125f);
  assert(float(Wide::lowest()) == -57344 && float(Wide::infinity()) > FLT_MAX && !Precise::has_infinity);
}

__global__ void __launch_bounds__(1) functions_of_halves() {
  static_assert(is_same_v<decltype(cuda::std::fmax(half(), half())), half>);
  assert(float(cuda::std::sqrt(half(2.0f))) == 1.4140625f && cuda::std::sqrt(4.0f) == 2);
}

__global__ void __launch_bounds__(1) nested_braces() {
  cuda::std::array<cuda::std::array<int, 2>, 2> rows = {{{1, 2}, {3, 4}}};
  assert(rows[1][0] == 3 && rows[0] < rows[1]);
}

// Counts the copies and the moves that led to it.
struct Traced {
  int copies = 0, moves = 0;
  Traced() = default;
  __device__ Traced(const Traced& other) : copies(other.copies + 1), moves(other.moves) {}
  __device__ Traced(Traced&& other) : copies(other.copies), moves(other.moves + 1) {}
  __device__ void operator=(const Traced& other) { copies = other.copies + 1, moves = other.moves; }
  __device__ void operator=(Traced&& other) { copies = other.copies, moves = other.moves + 1; }
  __device__ bool took(int copied, int moved) const { return copies == copied && moves == moved; }
};

__global__ void __launch_bounds__(1) forwarding() {
  Traced fresh, target;
  int number;
  assert(cuda::std::get<0>(cuda::std::make_tuple(fresh, 1)).took(1, 0));
  assert(cuda::std::make_pair(Traced(), 1).first.took(0, 1));
  cuda::std::tie(target, number) = cuda::std::make_tuple(Traced(), 1);
  assert(target.took(0, 2));
  cuda::std::pair<Traced&, int&>(target, number) = cuda::std::make_pair(fresh, 2);
  assert(target.took(1, 1) && number == 2);
}

__global__ void __launch_bounds__(1) containers() {
  array numbers = {3, 9, 4};
  auto [low, high, middle] = numbers;
  assert(low == 3 && middle == 4 && get<1>(numbers) == 9 && numbers.back() == 4 && size(numbers) == 3);
  assert(*max_element(numbers.begin(), numbers.end()) == 9);

  const pair<int, float> entry = make_pair(1, 2.5);
  auto& [key, value] = entry;
  assert(key == 1 && value == 2.5f && &get<0>(entry) == &entry.first && entry < make_pair(1, 3.0f));

  auto triple = make_tuple(1, 'a', 0.5);
  get<0>(triple) += 4;
  const auto [count, letter, share] = triple;
  assert(count == 5 && letter == 'a' && share == 0.5 && triple < make_tuple(5, 'b', 0.0));
  assert((void*)&get<2>(triple) == &triple);
  cuda::std::tuple<Doubler, int> call(Doubler(), 21), same_call;
  same_call = call;
  get<0>(same_call) = Doubler();
  assert(get<0>(same_call)(get<1>(same_call)) == 42);
  array<int, 0> none = {};
  assert(none.begin() == none.end());
  cuda::std::tuple<char, int> in_order(1, 2);
  assert((void*)&cuda::std::get<0>(in_order) == &in_order && cuda::std::get<1>(in_order) == 2);
  assert(apply([](int a, char, double b) { return a * b; }, triple) == 2.5);
}

__global__ void __launch_bounds__(1) complex_numbers() {
  typedef cuda::std::complex<float> Complex;
  static_assert(alignof(Complex) == 8 && sizeof(Complex) == 8);
  Complex z(3, 4);
  z *= Complex(0, 1);
  assert(z == Complex(-4, 3) && norm(z) == 25 && 2.0f - conj(z) == Complex(6, 3));
  assert(abs(cuda::std::sqrt(z * z) + z) < 1e-5f && abs(z / z - 1.0f) < 1e-6f && abs(exp(log(z)) - z) < 1e-5f);
  assert(Complex(1e-42f) / Complex(1e-42f) == Complex(1) && (z / Complex()).imag() > FLT_MAX &&
         z / Complex(INFINITY) == Complex());
  assert((thrust::complex<float>(1, 2) * 0.1).real() == 0.1);
  assert((thrust::complex<double>(0.1) + thrust::complex<float>(1)).real() == 1.1);
  static_assert(is_trivial_v<thrust::complex<float>> && !is_trivial_v<Complex>);
  assert(thrust::complex<float>().imag() == 0);
}

__global__ void __launch_bounds__(1) complex_infinities() {
  typedef cuda::std::complex<float> Complex;
  Complex infinite(INFINITY, INFINITY);
  assert((infinite * Complex(0, 1)) == Complex(-INFINITY, INFINITY) && isnan((infinite * Complex()).real()));
  assert(infinite / Complex(2) == infinite && signbit((Complex(1, -2) / infinite).real()));
  assert(sqrt(Complex(NAN, -INFINITY)) == Complex(INFINITY, -INFINITY) && exp(Complex(-INFINITY, NAN)) == Complex());
}

static_assert(is_trivially_copyable_v<cuda::std::tuple<int, float>> &&
              !is_trivially_copyable_v<cuda::std::tuple<int&>> && !is_trivially_copyable_v<tuple<int>>);

__global__ void __launch_bounds__(1) bits() {
  using namespace cuda::std;
  assert(countl_zero(uint8_t(1)) == 7 && countr_zero(uint16_t(0)) == 16 && countr_one(7ull) == 3 &&
         popcount(~0ul) == 64);
  assert(bit_ceil(5u) == 8 && bit_floor(5u) == 4 && rotr(uint8_t(3), 1) == 0x81 && bit_cast<int>(1.0f) == 0x3f800000);
  unsigned __int128 wide = (unsigned __int128)6 << 100;
  assert(popcount(wide) == 2 && countl_zero(wide) == 25 && countr_zero(wide) == 101);
}

// libstdc++ keeps these from device code in C++17.
#ifndef HOST_LIBRARY
__global__ void __launch_bounds__(1) mutation() {
  int a = 1, b = 2, sorted[] = {1, 3, 3, 8};
  swap(a, b);
  assert(a == 2 && exchange(b, 7) == 1 && b == 7);
  tie(a, ignore, b) = make_tuple(10, 20, 30);
  assert(a == 10 && b == 30);
  assert(&get<0>(forward_as_tuple(a, 2)) == &a && get<1>(forward_as_tuple(a, 2)) == 2);
  auto first = tie(a), second = tie(b);
  swap(first, second);
  assert(a == 30 && b == 10);
  tie(a, b) = tie(b, sorted[0]);
  assert(a == 10 && b == 1);
  assert(lower_bound(begin(sorted), end(sorted), 3) == sorted + 1 && upper_bound(sorted, sorted + 4, 3) == sorted + 3);
}
#endif
