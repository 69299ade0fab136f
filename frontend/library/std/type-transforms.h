// <type_traits>: types made from other types.

#define TRANSFORM(name, ...)                                                                                           \
  template <class T> struct name {                                                                                     \
    typedef __VA_ARGS__ type;                                                                                          \
  };                                                                                                                   \
  template <class T> using name##_t = typename name<T>::type;

#define STRIP(name, pattern)                                                                                           \
  template <class T> struct name<pattern> {                                                                            \
    typedef T type;                                                                                                    \
  };

namespace std {
template <class...> using void_t = void;

template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> {
  typedef T type;
};
template <bool Condition, class T = void> using enable_if_t = typename enable_if<Condition, T>::type;

template <bool Condition, class Then, class Else> struct conditional {
  typedef Then type;
};
template <class Then, class Else> struct conditional<false, Then, Else> {
  typedef Else type;
};
template <bool Condition, class Then, class Else>
using conditional_t = typename conditional<Condition, Then, Else>::type;

TRANSFORM(type_identity, T)
TRANSFORM(add_const, const T)
TRANSFORM(add_volatile, volatile T)
TRANSFORM(add_cv, const volatile T)
TRANSFORM(add_pointer, remove_reference_t<T>*)
TRANSFORM(add_lvalue_reference, conditional_t<is_void_v<T>, T, conditional_t<is_void_v<T>, int, T>&>)
TRANSFORM(add_rvalue_reference, conditional_t<is_void_v<T>, T, conditional_t<is_void_v<T>, int, T>&&>)

TRANSFORM(remove_const, T)
STRIP(remove_const, const T)
TRANSFORM(remove_volatile, T)
STRIP(remove_volatile, volatile T)
TRANSFORM(remove_cv, remove_const_t<remove_volatile_t<T>>)
TRANSFORM(remove_reference, T)
STRIP(remove_reference, T&)
STRIP(remove_reference, T&&)
TRANSFORM(remove_cvref, remove_cv_t<remove_reference_t<T>>)
TRANSFORM(remove_pointer, T)
STRIP(remove_pointer, T*)
STRIP(remove_pointer, T* const)
STRIP(remove_pointer, T* volatile)
STRIP(remove_pointer, T* const volatile)
TRANSFORM(remove_extent, T)
STRIP(remove_extent, T[])
template <class T, size_t Size> struct remove_extent<T[Size]> {
  typedef T type;
};
TRANSFORM(remove_all_extents, T)
template <class T> struct remove_all_extents<T[]> : remove_all_extents<T> {};
template <class T, size_t Size> struct remove_all_extents<T[Size]> : remove_all_extents<T> {};

template <class T> struct decay {
  typedef remove_reference_t<T> __object;
  typedef conditional_t<is_array_v<__object> || is_function_v<__object>, remove_extent_t<__object>*,
                        remove_cv_t<__object>>
      type;
};
template <class T> using decay_t = typename decay<T>::type;

template <class T, bool = __is_enum(T)> struct underlying_type {};
template <class T> struct underlying_type<T, true> {
  typedef __underlying_type(T) type;
};
template <class T> using underlying_type_t = typename underlying_type<T>::type;

template <size_t Size, size_t Alignment = 16> struct aligned_storage {
  struct alignas(Alignment) type {
    unsigned char __bytes[Size];
  };
};
template <size_t Size, size_t Alignment = 16> using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;
}

#define WITH_SIGN(name, sign)                                                                                          \
  TRANSFORM(name, typename __hiplet::first_of_size<sizeof(T), sign char, sign short, sign int, sign long,              \
                                                   sign __int128>::type)                                               \
  template <> struct name<long long> : type_identity<sign long long> {};                                               \
  template <> struct name<unsigned long long> : type_identity<sign long long> {};                                      \
  template <class T> struct name<const T> {                                                                            \
    typedef const name##_t<T> type;                                                                                    \
  };                                                                                                                   \
  template <class T> struct name<volatile T> {                                                                         \
    typedef volatile name##_t<T> type;                                                                                 \
  };                                                                                                                   \
  template <class T> struct name<const volatile T> {                                                                   \
    typedef const volatile name##_t<T> type;                                                                           \
  };

namespace std {
WITH_SIGN(make_signed, signed)
WITH_SIGN(make_unsigned, unsigned)

template <class... Types> struct common_type {};
template <class... Types> using common_type_t = typename common_type<Types...>::type;
}

namespace __hiplet {
template <size_t Size, class... Types> struct first_of_size {};
template <size_t Size, class First, class... Rest>
struct first_of_size<Size, First, Rest...>
    : std::conditional_t<sizeof(First) == Size, std::type_identity<First>, first_of_size<Size, Rest...>> {};

template <class A, class B, class = void> struct common_of_two {};
template <class A, class B>
struct common_of_two<A, B, std::void_t<decltype(true ? std::declval<A>() : std::declval<B>())>> {
  typedef std::decay_t<decltype(true ? std::declval<A>() : std::declval<B>())> type;
};
}

namespace std {
template <class T> struct common_type<T> : decay<T> {};
template <class A, class B> struct common_type<A, B> : __hiplet::common_of_two<decay_t<A>, decay_t<B>> {};
template <class A, class B, class C, class... Rest>
struct common_type<A, B, C, Rest...> : common_type<common_type_t<A, B>, C, Rest...> {};
}
