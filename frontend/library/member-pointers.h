// `Member Owner::*` names this class, so templates deduce and specialise on it as on any other. A member function's
// qualifiers go on `Owner`. The layouts are the Itanium ABI's.

namespace __hiplet {

template <class Member, class Owner> struct MemberPointer {
  long place = -1;

  MemberPointer() = default;
  constexpr MemberPointer(decltype(nullptr)) {}
  template <class Other, class = std::enable_if_t<__is_same(const Other, Member)>>
  constexpr MemberPointer(MemberPointer<Other, Owner> other) : place(other.place) {}

  constexpr explicit operator bool() const { return place != -1; }
  friend constexpr bool operator==(MemberPointer a, MemberPointer b) { return a.place == b.place; }
  friend constexpr bool operator!=(MemberPointer a, MemberPointer b) { return a.place != b.place; }
};

template <class Result, class... Parameters, bool IsNoexcept, class Owner>
struct MemberPointer<Result(Parameters...) noexcept(IsNoexcept), Owner> {
  Result (*place)(Owner*, Parameters...) noexcept(IsNoexcept) = nullptr;
  long adjustment = 0;

  MemberPointer() = default;
  constexpr MemberPointer(decltype(nullptr)) {}

  constexpr explicit operator bool() const { return place; }
  friend constexpr bool operator==(MemberPointer a, MemberPointer b) { return a.place == b.place; }
  friend constexpr bool operator!=(MemberPointer a, MemberPointer b) { return a.place != b.place; }
};

}
