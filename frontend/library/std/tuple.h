// std::pair and std::tuple, and the traits by which structured bindings take them apart.

#define OTHER_COMPARISONS(Type)                                                                                        \
  friend constexpr bool operator!=(const Type& a, const Type& b) { return !(a == b); }                                 \
  friend constexpr bool operator>(const Type& a, const Type& b) { return b < a; }                                      \
  friend constexpr bool operator<=(const Type& a, const Type& b) { return !(b < a); }                                  \
  friend constexpr bool operator>=(const Type& a, const Type& b) { return !(a < b); }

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

template <class First, class Second> struct pair {
  typedef First first_type;
  typedef Second second_type;

  First first;
  Second second;

  constexpr pair() : first(), second() {}
  constexpr pair(const First& first, const Second& second) : first(first), second(second) {}
  template <class A, class B, class = enable_if_t<__is_constructible(First, A) && __is_constructible(Second, B)>>
  constexpr pair(A&& a, B&& b) : first(static_cast<A&&>(a)), second(static_cast<B&&>(b)) {}
  template <class A, class B> constexpr pair(const pair<A, B>& other) : first(other.first), second(other.second) {}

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
  OTHER_COMPARISONS(pair)
};

template <class First, class Second> constexpr pair<First, Second> make_pair(First first, Second second) {
  return {static_cast<First&&>(first), static_cast<Second&&>(second)};
}

template <class First, class Second> struct tuple_size<pair<First, Second>> : integral_constant<size_t, 2> {};
template <size_t Index, class First, class Second>
struct tuple_element<Index, pair<First, Second>> : conditional<Index == 0, First, Second> {};

// Each element follows the ones after it, which is where libstdc++ puts them: a tuple can come from the host.
template <class... Types> struct tuple {
  constexpr void __assign(const tuple&) {}
  friend constexpr bool operator==(const tuple&, const tuple&) { return true; }
  friend constexpr bool operator<(const tuple&, const tuple&) { return false; }
};

template <class Head, class... Tail> struct tuple<Head, Tail...> : tuple<Tail...> {
  typedef tuple<Tail...> __tail;
  Head __head;

  constexpr tuple() : __tail(), __head() {}
  constexpr tuple(Head head, Tail... tail) : __tail(static_cast<Tail&&>(tail)...), __head(static_cast<Head&&>(head)) {}
  constexpr tuple(const tuple& other) : __tail((const __tail&)other), __head(other.__head) {}
  template <class First, class... Rest>
  constexpr tuple(const tuple<First, Rest...>& other) : __tail((const tuple<Rest...>&)other), __head(other.__head) {}

  template <class First, class... Rest> constexpr void __assign(const tuple<First, Rest...>& other) {
    __head = other.__head;
    __tail::__assign((const tuple<Rest...>&)other);
  }
  constexpr tuple& operator=(const tuple& other) { return __assign(other), *this; }
  template <class... Others> constexpr tuple& operator=(const tuple<Others...>& other) {
    return __assign(other), *this;
  }
  template <class A, class B> constexpr tuple& operator=(const pair<A, B>& other) {
    return *this = tuple<A, B>(other.first, other.second);
  }

  template <size_t Index> constexpr auto& __get() {
    if constexpr (Index == 0) return __head;
    else return __tail::template __get<Index - 1>();
  }
  template <size_t Index> constexpr auto& __get() const {
    if constexpr (Index == 0) return __head;
    else return __tail::template __get<Index - 1>();
  }

  friend constexpr bool operator==(const tuple& a, const tuple& b) {
    return a.__head == b.__head && (const __tail&)a == (const __tail&)b;
  }
  friend constexpr bool operator<(const tuple& a, const tuple& b) {
    return a.__head < b.__head || (!(b.__head < a.__head) && (const __tail&)a < (const __tail&)b);
  }
  OTHER_COMPARISONS(tuple)
};

template <class... Types> struct tuple_size<tuple<Types...>> : integral_constant<size_t, sizeof...(Types)> {};
template <size_t Index, class Head, class... Tail>
struct tuple_element<Index, tuple<Head, Tail...>> : tuple_element<Index - 1, tuple<Tail...>> {};
template <class Head, class... Tail> struct tuple_element<0, tuple<Head, Tail...>> {
  typedef Head type;
};

template <class... Types> constexpr tuple<Types...> make_tuple(Types... values) {
  return {static_cast<Types&&>(values)...};
}
template <class... Types> constexpr tuple<Types&...> tie(Types&... objects) { return {objects...}; }

struct __ignored {
  template <class T> constexpr void operator=(const T&) const {}
};
constexpr __ignored ignore;

template <class Function, class Tuple> constexpr decltype(auto) apply(Function&& function, Tuple&& arguments) {
  return __hiplet::apply(function, static_cast<Tuple&&>(arguments),
                         make_index_sequence<tuple_size_v<remove_reference_t<Tuple>>>());
}
}

namespace __hiplet {
// A const struct that is no tuple must have no size either, or it could not be bound by its members.
template <class T, class = void> struct tuple_size_if_any {};
template <class T>
struct tuple_size_if_any<T, std::void_t<decltype(std::tuple_size<T>::value)>> : std::tuple_size<T> {};

template <class Function, class Tuple, size_t... Indices>
constexpr decltype(auto) apply(Function& function, Tuple&& arguments, std::index_sequence<Indices...>) {
  return function(std::get<Indices>(static_cast<Tuple&&>(arguments))...);
}
}
