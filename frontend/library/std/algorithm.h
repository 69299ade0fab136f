// The small algorithms of <algorithm> and <numeric>, which one thread runs alone.

#define EXTREME(name, first, second)                                                                                   \
  template <class T> constexpr const T& name(const T& a, const T& b) { return first < second ? b : a; }                \
  template <class T, class Less> constexpr const T& name(const T& a, const T& b, Less less) {                          \
    return less(first, second) ? b : a;                                                                                \
  }                                                                                                                    \
  template <class T> constexpr T name(initializer_list<T> values) {                                                    \
    return *name##_element(values.begin(), values.end());                                                              \
  }                                                                                                                    \
  template <class Iterator, class Less = less<>>                                                                       \
  constexpr Iterator name##_element(Iterator a, Iterator end, Less less = {}) {                                        \
    for (Iterator b = a; b != end; ++b) {                                                                              \
      if (less(*first, *second)) a = b;                                                                                \
    }                                                                                                                  \
    return a;                                                                                                          \
  }

#define BOUND(name, comes_before)                                                                                      \
  template <class Iterator, class T, class Less = less<>>                                                              \
  constexpr Iterator name(Iterator first, Iterator last, const T& value, Less less = {}) {                             \
    while (first != last) {                                                                                            \
      Iterator middle = first + (last - first) / 2;                                                                    \
      if (comes_before) first = middle + 1;                                                                            \
      else last = middle;                                                                                              \
    }                                                                                                                  \
    return first;                                                                                                      \
  }

namespace std {
EXTREME(min, b, a)
EXTREME(max, a, b)

template <class T> constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return value < low ? low : high < value ? high : value;
}

template <class T> constexpr pair<const T&, const T&> minmax(const T& a, const T& b) {
  if (b < a) return {b, a};
  return {a, b};
}

template <class T> constexpr pair<T, T> minmax(initializer_list<T> values) {
  const T *least = values.begin(), *greatest = least;
  for (const T& value : values) {
    if (value < *least) least = &value;
    if (!(value < *greatest)) greatest = &value;
  }
  return {*least, *greatest};
}

BOUND(lower_bound, less(*middle, value))
BOUND(upper_bound, !less(value, *middle))

template <class Iterator, class T> constexpr Iterator find(Iterator first, Iterator last, const T& value) {
  while (first != last && !(*first == value)) ++first;
  return first;
}

template <class Iterator, class Other> constexpr bool equal(Iterator first, Iterator last, Other other) {
  for (; first != last; ++first, ++other) {
    if (!(*first == *other)) return false;
  }
  return true;
}

template <class Iterator, class Other>
constexpr bool lexicographical_compare(Iterator first, Iterator last, Other other, Other other_last) {
  for (; first != last && other != other_last; ++first, ++other) {
    if (*first < *other) return true;
    if (*other < *first) return false;
  }
  return other != other_last;
}

template <class Input, class Output> constexpr Output copy(Input first, Input last, Output output) {
  for (; first != last; ++first, ++output) *output = *first;
  return output;
}

template <class Iterator, class T> constexpr void fill(Iterator first, Iterator last, const T& value) {
  for (; first != last; ++first) *first = value;
}

template <class Iterator, class T, class Operation = plus<>>
constexpr T accumulate(Iterator first, Iterator last, T total, Operation operation = {}) {
  for (; first != last; ++first) total = operation(total, *first);
  return total;
}
}
