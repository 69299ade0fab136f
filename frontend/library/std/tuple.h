// std::pair and std::tuple, and the traits by which structured bindings take them apart.

// A tuple can come from the host, so its layout matters: libstdc++ puts the last element first, and libcu++ does not.
// Only libcu++'s leaves its assignment to the compiler.
#define TUPLE(Order, is_trivial)                                                                                       \
  template <class... Types> struct tuple : __hiplet::tuple_base<is_trivial, Order, Types...> {                         \
    typedef __hiplet::tuple_base<is_trivial, Order, Types...> __elements;                                              \
    using __elements::__elements;                                                                                      \
    using __elements::operator=;                                                                                       \
  };                                                                                                                   \
  template <class... Types> tuple(Types...) -> tuple<Types...>;                                                        \
  template <class First, class Second> pair(First, Second) -> pair<First, Second>;                                     \
  template <class... Types> constexpr tuple<decay_t<Types>...> make_tuple(Types&&... values) {                         \
    return {static_cast<Types&&>(values)...};                                                                          \
  }                                                                                                                    \
  template <class... Types> constexpr tuple<Types&...> tie(Types&... objects) { return {objects...}; }                 \
  template <class... Types> constexpr tuple<Types&&...> forward_as_tuple(Types&&... values) {                          \
    return {static_cast<Types&&>(values)...};                                                                          \
  }                                                                                                                    \
  template <class A, class B> constexpr pair<decay_t<A>, decay_t<B>> make_pair(A&& first, B&& second) {                \
    return {static_cast<A&&>(first), static_cast<B&&>(second)};                                                        \
  }

#define AS_TUPLES(pair, tuple)                                                                                         \
  template <class... Types> constexpr void swap(tuple<Types...>& a, tuple<Types...>& b) { a.swap(b); }                 \
  template <class A, class B> constexpr void swap(pair<A, B>& a, pair<A, B>& b) { a.swap(b); }                         \
  template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};                         \
  template <size_t Index, class A, class B>                                                                            \
  struct tuple_element<Index, pair<A, B>> : conditional<Index == 0, A, B> {};                                          \
  template <class... Types> struct tuple_size<tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {};       \
  template <size_t Index, class... Types>                                                                              \
  struct tuple_element<Index, tuple<Types...>> : __hiplet::type_at<Index, Types...> {};

namespace std {
template <class T> struct tuple_size;
template <class T> struct tuple_size<const T> : __hiplet::tuple_size_if_any<T> {};
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t Index, class T> struct tuple_element;
template <size_t Index, class T> using tuple_element_t = typename tuple_element<Index, T>::type;
template <size_t Index, class T> struct tuple_element<Index, const T> {
  typedef const tuple_element_t<Index, T> type;
};

// Pairs, tuples and arrays each supply `__get`.
template <size_t Index, class Tuple> constexpr auto get(Tuple& whole) -> decltype(whole.template __get<Index>()) {
  return whole.template __get<Index>();
}
template <size_t Index, class Tuple, class = decltype(declval<Tuple&>().template __get<Index>()), class = Tuple*>
constexpr tuple_element_t<Index, Tuple>&& get(Tuple&& whole) {
  return static_cast<tuple_element_t<Index, Tuple>&&>(whole.template __get<Index>());
}

template <class First, class Second> struct __attribute__((nominal_copy)) pair {
  typedef First first_type;
  typedef Second second_type;

  First first;
  Second second;

  constexpr pair() : first(), second() {}
  constexpr pair(const First& first, const Second& second) : first(first), second(second) {}
  template <class A, class B, class = enable_if_t<__is_constructible(First, A) && __is_constructible(Second, B)>>
  constexpr pair(A&& a, B&& b) : first(static_cast<A&&>(a)), second(static_cast<B&&>(b)) {}
  template <class A, class B> constexpr pair(const pair<A, B>& other) : first(other.first), second(other.second) {}
  template <class A, class B>
  constexpr pair(pair<A, B>&& other) : first(static_cast<A&&>(other.first)), second(static_cast<B&&>(other.second)) {}

  // Through the references, if it holds any.
  template <class A, class B> constexpr pair& operator=(const pair<A, B>& other) {
    return first = other.first, second = other.second, *this;
  }
  template <class A, class B> constexpr pair& operator=(pair<A, B>&& other) {
    return first = static_cast<A&&>(other.first), second = static_cast<B&&>(other.second), *this;
  }

  constexpr void swap(pair& other) {
    using std::swap;
    swap(first, other.first);
    swap(second, other.second);
  }

  template <size_t Index> constexpr auto& __get() {
    if constexpr (Index == 0) return first;
    else return second;
  }
  template <size_t Index> constexpr auto& __get() const {
    if constexpr (Index == 0) return first;
    else return second;
  }

  friend constexpr bool operator==(const pair& a, const pair& b) { return a.first == b.first && a.second == b.second; }
  friend constexpr bool operator<(const pair& a, const pair& b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
  }
  friend constexpr bool operator!=(const pair& a, const pair& b) { return !(a == b); }
  friend constexpr bool operator>(const pair& a, const pair& b) { return b < a; }
  friend constexpr bool operator<=(const pair& a, const pair& b) { return !(b < a); }
  friend constexpr bool operator>=(const pair& a, const pair& b) { return !(a < b); }
};

TUPLE(decltype(__hiplet::reversed(index_sequence_for<Types...>())), false)

AS_TUPLES(pair, tuple)
AS_TUPLES(cuda::std::pair, cuda::std::tuple)
template <size_t Index, class Order, class... Types>
struct tuple_element<Index, __hiplet::tuple_elements<Order, Types...>> : __hiplet::type_at<Index, Types...> {};

struct __ignored {
  template <class T> constexpr void operator=(const T&) const {}
};
constexpr __ignored ignore;

template <class Function, class Tuple> constexpr decltype(auto) apply(Function&& function, Tuple&& arguments) {
  return __hiplet::apply(function, static_cast<Tuple&&>(arguments),
                         make_index_sequence<tuple_size_v<remove_reference_t<Tuple>>>());
}
}

namespace cuda::std {
template <class First, class Second> struct pair : ::std::pair<First, Second> {
  typedef ::std::pair<First, Second> __base;
  using __base::__base;
  using __base::operator=;
};

TUPLE(::std::index_sequence_for<Types...>, !(::std::is_reference_v<Types> || ...))
}

namespace __hiplet {
template <size_t Index, class First, class... Rest> struct type_at : type_at<Index - 1, Rest...> {};
template <class First, class... Rest> struct type_at<0, First, Rest...> : std::type_identity<First> {};

template <size_t Index, class First, class... Rest> constexpr auto&& argument_at(First&& first, Rest&&... rest) {
  if constexpr (Index == 0) return static_cast<First&&>(first);
  else return argument_at<Index - 1>(static_cast<Rest&&>(rest)...);
}

template <size_t... Indices>
std::index_sequence<sizeof...(Indices) - 1 - Indices...> reversed(std::index_sequence<Indices...>);

template <size_t Index, class T, bool = __is_empty(T)> struct tuple_leaf {
  T __value;

  constexpr tuple_leaf() : __value() {}
  template <class Source> constexpr tuple_leaf(int, Source&& source) : __value(static_cast<Source&&>(source)) {}

  static constexpr auto& __held(tuple_leaf& leaf) { return leaf.__value; }
  static constexpr auto& __held(const tuple_leaf& leaf) { return leaf.__value; }
};

// As a base, an empty class takes no room.
template <size_t Index, class T> struct tuple_leaf<Index, T, true> : private T {
  constexpr tuple_leaf() : T() {}
  template <class Source> constexpr tuple_leaf(int, Source&& source) : T(static_cast<Source&&>(source)) {}

  static constexpr T& __held(tuple_leaf& leaf) { return leaf; }
  static constexpr const T& __held(const tuple_leaf& leaf) { return leaf; }
};

template <class Order, class... Types> struct tuple_elements;

template <size_t... Order, class... Types>
struct tuple_elements<std::index_sequence<Order...>, Types...>
    : tuple_leaf<Order, typename type_at<Order, Types...>::type>... {
  typedef std::index_sequence_for<Types...> __indices;
  template <size_t Index> using __type = typename type_at<Index, Types...>::type;
  template <size_t Index> using __leaf = tuple_leaf<Index, __type<Index>>;
  template <class Other>
  using __if_as_long = std::enable_if_t<std::tuple_size<std::remove_cvref_t<Other>>::value == sizeof...(Types)>;

  constexpr tuple_elements() {}
  template <class = void>
  constexpr tuple_elements(const Types&... values) : __leaf<Order>(0, argument_at<Order>(values...))... {}
  template <class... Sources, std::enable_if_t<(__is_constructible(Types, Sources) && ...), int> = 0>
  constexpr tuple_elements(Sources&&... values)
      : __leaf<Order>(0, argument_at<Order>(static_cast<Sources&&>(values)...))... {}
  // Not where the only element can be made of the whole of `other`.
  template <class Other, class = __if_as_long<Other>,
            class = std::enable_if_t<sizeof...(Types) != 1 || !(__is_constructible(Types, Other) && ...)>>
  constexpr tuple_elements(Other&& other) : __leaf<Order>(0, std::get<Order>(static_cast<Other&&>(other)))... {}

  template <class Other, class = __if_as_long<Other>> constexpr void operator=(Other&& other) {
    __assign(static_cast<Other&&>(other), __indices());
  }
  // First to last whatever the layout, which shows where a tuple holds references.
  template <class Other, size_t... Indices> constexpr void __assign(Other&& other, std::index_sequence<Indices...>) {
    ((__get<Indices>() = std::get<Indices>(static_cast<Other&&>(other))), ...);
  }

  template <size_t Index> constexpr auto& __get() { return __leaf<Index>::__held(*this); }
  template <size_t Index> constexpr auto& __get() const { return __leaf<Index>::__held(*this); }

  // By elements, since a copy of a reference would not hold its old value.
  constexpr void swap(tuple_elements& other) {
    using std::swap;
    (swap(__get<Order>(), other.template __get<Order>()), ...);
  }

  // Tuples of one length compare, whatever their elements.
  template <class... Others> using __peer = tuple_elements<std::index_sequence<Order...>, Others...>;
  template <class... Others> constexpr bool operator==(const __peer<Others...>& other) const {
    return ((__get<Order>() == other.template __get<Order>()) && ...);
  }
  template <class... Others> constexpr bool operator<(const __peer<Others...>& other) const {
    return __hiplet::precedes<0, sizeof...(Types)>(*this, other);
  }
  template <class... Others> constexpr bool operator!=(const __peer<Others...>& b) const { return !(*this == b); }
  template <class... Others> constexpr bool operator>(const __peer<Others...>& b) const { return b < *this; }
  template <class... Others> constexpr bool operator<=(const __peer<Others...>& b) const { return !(b < *this); }
  template <class... Others> constexpr bool operator>=(const __peer<Others...>& b) const { return !(*this < b); }
};

template <class Elements> struct assigned_by_element : Elements {
  using Elements::Elements;
  using Elements::operator=;
  assigned_by_element() = default;
  assigned_by_element(const assigned_by_element&) = default;
  assigned_by_element(assigned_by_element&&) = default;

  constexpr void operator=(const assigned_by_element& other) { this->__assign(other, typename Elements::__indices()); }
  constexpr void operator=(assigned_by_element&& other) {
    this->__assign(static_cast<Elements&&>(other), typename Elements::__indices());
  }
};

template <bool IsTrivial, class Order, class... Types>
using tuple_base = std::conditional_t<IsTrivial, tuple_elements<Order, Types...>,
                                      assigned_by_element<tuple_elements<Order, Types...>>>;

template <size_t Index, size_t Size, class A, class B> constexpr bool precedes(const A& a, const B& b) {
  if constexpr (Index == Size) {
    return false;
  } else {
    const auto& own = a.template __get<Index>();
    const auto& theirs = b.template __get<Index>();
    return own < theirs || (!(theirs < own) && precedes<Index + 1, Size>(a, b));
  }
}

// A const struct that is no tuple must have no size either, or it could not be bound by its members.
template <class T, class = void> struct tuple_size_if_any {};
template <class T>
struct tuple_size_if_any<T, std::void_t<decltype(std::tuple_size<T>::value)>> : std::tuple_size<T> {};

template <class Function, class Tuple, size_t... Indices>
constexpr decltype(auto) apply(Function& function, Tuple&& arguments, std::index_sequence<Indices...>) {
  return function(std::get<Indices>(static_cast<Tuple&&>(arguments))...);
}
}
