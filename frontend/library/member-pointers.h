// `Member Owner::*` names this class, so templates deduce and specialise on it as on any other. The layouts are the
// Itanium ABI's: an offset, or a function and an adjustment for `this`.

namespace __hiplet {

template <class Member, class Owner> struct MemberPointer {
  typedef std::conditional_t<std::is_function_v<Member>, void (*)(), long> Place;

  static constexpr Place nowhere() {
    if constexpr (std::is_function_v<Member>) return nullptr;
    else return -1;
  }

  Place place = nowhere();
  long adjustment[std::is_function_v<Member>] = {};

  MemberPointer() = default;
  constexpr MemberPointer(decltype(nullptr)) {}

  constexpr explicit operator bool() const { return place != nowhere(); }
  friend constexpr bool operator==(MemberPointer a, MemberPointer b) { return a.place == b.place; }
  friend constexpr bool operator!=(MemberPointer a, MemberPointer b) { return a.place != b.place; }
};

}
