// <type_traits>: questions about types. The `_v` forms come first, since a variable is cheaper than a class.

namespace std {
template <class T, T Value> struct integral_constant {
  static constexpr T value = Value;
  typedef T value_type;
  typedef integral_constant type;
  constexpr operator T() const { return Value; }
  constexpr T operator()() const { return Value; }
};

template <bool Value> using bool_constant = integral_constant<bool, Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
}

namespace __hiplet {
template <class T, class... Candidates> constexpr bool is_one_of = (__is_same(T, Candidates) || ...);
template <class T> constexpr bool points_to_member = false;
template <class T, class Owner> constexpr bool points_to_member<T Owner::*> = true;
}

#define CLASS_FORM(name)                                                                                               \
  template <class T> struct name : bool_constant<name##_v<T>> {};

#define TRAIT(name, ...)                                                                                               \
  template <class T> constexpr bool name##_v = __VA_ARGS__;                                                            \
  CLASS_FORM(name)

#define PATTERN_TRAIT(name, pattern)                                                                                   \
  TRAIT(name, false)                                                                                                   \
  template <class T> constexpr bool name##_v<pattern> = true;

#define RELATION(name)                                                                                                 \
  template <class A, class B> constexpr bool name##_v = __##name(A, B);                                                \
  template <class A, class B> struct name : bool_constant<__##name(A, B)> {};

namespace std {
RELATION(is_same)
RELATION(is_base_of)
RELATION(is_convertible)
RELATION(is_assignable)

PATTERN_TRAIT(is_const, const T)
PATTERN_TRAIT(is_volatile, volatile T)
PATTERN_TRAIT(is_lvalue_reference, T&)
PATTERN_TRAIT(is_rvalue_reference, T&&)
PATTERN_TRAIT(is_array, T[])
template <class T, size_t Size> constexpr bool is_array_v<T[Size]> = true;
PATTERN_TRAIT(is_pointer, T*)
template <class T> constexpr bool is_pointer_v<T* const> = true;
template <class T> constexpr bool is_pointer_v<T* volatile> = true;
template <class T> constexpr bool is_pointer_v<T* const volatile> = true;

TRAIT(is_void, __is_same(remove_cv_t<T>, void))
TRAIT(is_null_pointer, __is_same(remove_cv_t<T>, nullptr_t))
TRAIT(is_integral,
      __hiplet::is_one_of<remove_cv_t<T>, bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t, short,
                          unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long, __int128,
                          unsigned __int128>)
TRAIT(is_floating_point, __hiplet::is_one_of<remove_cv_t<T>, float, double, long double>)
TRAIT(is_enum, __is_enum(T))
TRAIT(is_class, __is_class(T))
TRAIT(is_union, __is_union(T))
TRAIT(is_reference, is_lvalue_reference_v<T> || is_rvalue_reference_v<T>)
// Only functions and references cannot be made const.
TRAIT(is_function, !is_const_v<const T> && !is_reference_v<T>)
TRAIT(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
TRAIT(is_fundamental, is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>)
TRAIT(is_compound, !is_fundamental_v<T>)
TRAIT(is_member_pointer, __hiplet::points_to_member<remove_cv_t<T>>)
TRAIT(is_scalar,
      is_arithmetic_v<T> || __is_enum(T) || is_pointer_v<T> || is_null_pointer_v<T> || is_member_pointer_v<T>)
TRAIT(is_object, is_const_v<const T> && !is_void_v<T>)
TRAIT(is_signed, conditional_t<is_arithmetic_v<T>, T, bool>(-1) < 0)
TRAIT(is_unsigned, is_integral_v<T> && !is_signed_v<T>)

TRAIT(is_empty, __is_empty(T))
TRAIT(is_aggregate, __is_aggregate(T))
TRAIT(is_trivial, __is_trivial(T))
TRAIT(is_trivially_copyable, __is_trivially_copyable(T))
TRAIT(is_standard_layout, __is_standard_layout(T))
TRAIT(is_pod, __is_trivial(T) && __is_standard_layout(T))
TRAIT(is_trivially_destructible, __has_trivial_destructor(T))
TRAIT(is_trivially_default_constructible, __is_constructible(T) && __has_trivial_constructor(T))
TRAIT(is_trivially_copy_constructible, is_copy_constructible_v<T> && __has_trivial_copy(T))
TRAIT(is_default_constructible, __is_constructible(T))
TRAIT(is_copy_constructible, __is_constructible(T, add_lvalue_reference_t<const T>))
TRAIT(is_move_constructible, __is_constructible(T, add_rvalue_reference_t<T>))
TRAIT(is_copy_assignable, __is_assignable(add_lvalue_reference_t<T>, add_lvalue_reference_t<const T>))
TRAIT(is_move_assignable, __is_assignable(add_lvalue_reference_t<T>, add_rvalue_reference_t<T>))

template <class T, class... Arguments> constexpr bool is_constructible_v = __is_constructible(T, Arguments...);
template <class T, class... Arguments> struct is_constructible : bool_constant<is_constructible_v<T, Arguments...>> {};

template <class T> constexpr size_t alignment_of_v = alignof(T);
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};

template <class T> constexpr size_t rank_v = 0;
template <class T> constexpr size_t rank_v<T[]> = 1 + rank_v<T>;
template <class T, size_t Size> constexpr size_t rank_v<T[Size]> = 1 + rank_v<T>;
template <class T> struct rank : integral_constant<size_t, rank_v<T>> {};

template <class T, unsigned Dimension = 0> constexpr size_t extent_v = 0;
template <class T, unsigned Dimension>
constexpr size_t extent_v<T[], Dimension> = Dimension ? extent_v<T, Dimension - 1> : 0;
template <class T, size_t Size, unsigned Dimension>
constexpr size_t extent_v<T[Size], Dimension> = Dimension ? extent_v<T, Dimension - 1> : Size;
template <class T, unsigned Dimension = 0> struct extent : integral_constant<size_t, extent_v<T, Dimension>> {};

// These stop at the operand that settles the answer, and leave the rest uninstantiated.
template <class... Traits> struct conjunction : true_type {};
template <class First, class... Rest>
struct conjunction<First, Rest...>
    : conditional_t<bool(First::value) && sizeof...(Rest) != 0, conjunction<Rest...>, First> {};
template <class... Traits> struct disjunction : false_type {};
template <class First, class... Rest>
struct disjunction<First, Rest...>
    : conditional_t<!bool(First::value) && sizeof...(Rest) != 0, disjunction<Rest...>, First> {};
template <class... Traits> constexpr bool conjunction_v = conjunction<Traits...>::value;
template <class... Traits> constexpr bool disjunction_v = disjunction<Traits...>::value;
TRAIT(negation, !bool(T::value))
}

namespace __hiplet {
// What a pointer to a member of `Owner` applies to: the argument itself, or else what it points to.
template <class Owner, class T, class = std::enable_if_t<__is_base_of(Owner, std::remove_reference_t<T>)>>
constexpr T&& owner_in(T&& object, int) {
  return static_cast<T&&>(object);
}
template <class Owner, class T> constexpr auto owner_in(T&& pointer, long) -> decltype(*pointer) { return *pointer; }

#define RETURNS(...)                                                                                                   \
  ->decltype(__VA_ARGS__) { return __VA_ARGS__; }

template <class Function, class... Arguments>
constexpr auto call_any(Function&& function, Arguments&&... arguments)
    RETURNS(static_cast<Function&&>(function)(static_cast<Arguments&&>(arguments)...))
template <class Member, class Owner, class T, class = std::enable_if_t<!std::is_function_v<Member>>>
constexpr auto call_any(MemberPointer<Member, Owner> member, T&& object)
    RETURNS(__hiplet::owner_in<Owner>(static_cast<T&&>(object), 0).*member)
template <class Member, class Owner, class T, class... Arguments, class = std::enable_if_t<std::is_function_v<Member>>>
constexpr auto call_any(MemberPointer<Member, Owner> member, T&& object, Arguments&&... arguments)
    RETURNS((__hiplet::owner_in<Owner>(static_cast<T&&>(object), 0).*member)(static_cast<Arguments&&>(arguments)...))

template <class Void, class Function, class... Arguments> struct call_result {
  static constexpr bool __is_valid = false;
};
template <class Function, class... Arguments>
struct call_result<std::void_t<decltype(__hiplet::call_any(std::declval<Function>(), std::declval<Arguments>()...))>,
                   Function, Arguments...> {
  static constexpr bool __is_valid = true;
  typedef decltype(__hiplet::call_any(std::declval<Function>(), std::declval<Arguments>()...)) type;
};
}

namespace std {
template <class Function, class... Arguments>
struct invoke_result : __hiplet::call_result<void, Function, Arguments...> {};
template <class Function, class... Arguments>
using invoke_result_t = typename invoke_result<Function, Arguments...>::type;
template <class Function, class... Arguments>
constexpr bool is_invocable_v = invoke_result<Function, Arguments...>::__is_valid;
template <class Function, class... Arguments>
struct is_invocable : bool_constant<is_invocable_v<Function, Arguments...>> {};

template <class Call> struct result_of;
template <class Function, class... Arguments>
struct result_of<Function(Arguments...)> : invoke_result<Function, Arguments...> {};
template <class Call> using result_of_t = typename result_of<Call>::type;
}
