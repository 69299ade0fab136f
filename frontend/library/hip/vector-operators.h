// HIP's operators on vectors, element by element. A scalar operand is first converted to the element type.
// They are templates so that an operator of the user's own is always the better match.

#define VECTOR_TEMPLATE template <class Vector, class = typename Vector::__element>
#define SCALAR typename Vector::__element

#define FOR_EACH_ELEMENT(STEP, operation)                                                                              \
  STEP(x, operation);                                                                                                  \
  if constexpr (Vector::__size > 1) STEP(y, operation);                                                                \
  if constexpr (Vector::__size > 2) STEP(z, operation);                                                                \
  if constexpr (Vector::__size > 3) STEP(w, operation)

#define WITH_VECTOR(member, assign) a.member assign b.member
#define WITH_SCALAR(member, assign) a.member assign b
#define FROM_SCALAR(member, op) b.member = a op b.member
#define PREFIX(member, op) a.member = op a.member
#define COMPARE(member, op) equal = equal && a.member op b.member

#define BINARY(op)                                                                                                     \
  VECTOR_TEMPLATE constexpr Vector& operator op##=(Vector& a, const Vector& b) {                                       \
    FOR_EACH_ELEMENT(WITH_VECTOR, op##=);                                                                              \
    return a;                                                                                                          \
  }                                                                                                                    \
  template <class Vector> constexpr Vector& operator op##=(Vector& a, SCALAR b) {                                      \
    FOR_EACH_ELEMENT(WITH_SCALAR, op##=);                                                                              \
    return a;                                                                                                          \
  }                                                                                                                    \
  VECTOR_TEMPLATE constexpr Vector operator op(Vector a, const Vector& b) {                                            \
    FOR_EACH_ELEMENT(WITH_VECTOR, op##=);                                                                              \
    return a;                                                                                                          \
  }                                                                                                                    \
  template <class Vector> constexpr Vector operator op(Vector a, SCALAR b) {                                           \
    FOR_EACH_ELEMENT(WITH_SCALAR, op##=);                                                                              \
    return a;                                                                                                          \
  }                                                                                                                    \
  template <class Vector> constexpr Vector operator op(SCALAR a, Vector b) {                                           \
    FOR_EACH_ELEMENT(FROM_SCALAR, op);                                                                                 \
    return b;                                                                                                          \
  }

BINARY(+)
BINARY(-)
BINARY(*)
BINARY(/)
BINARY(%)
BINARY(&)
BINARY(|)
BINARY(^)
BINARY(<<)
BINARY(>>)

#define UNARY(op)                                                                                                      \
  VECTOR_TEMPLATE constexpr Vector operator op(Vector a) {                                                             \
    FOR_EACH_ELEMENT(PREFIX, op);                                                                                      \
    return a;                                                                                                          \
  }

UNARY(-)
UNARY(~)

#define STEP_BY_ONE(op, assign)                                                                                        \
  VECTOR_TEMPLATE constexpr Vector& operator op(Vector& a) { return a assign 1; }                                      \
  VECTOR_TEMPLATE constexpr Vector operator op(Vector& a, int) {                                                       \
    Vector before = a;                                                                                                 \
    a assign 1;                                                                                                        \
    return before;                                                                                                     \
  }

STEP_BY_ONE(++, +=)
STEP_BY_ONE(--, -=)

VECTOR_TEMPLATE constexpr bool operator==(const Vector& a, const Vector& b) {
  bool equal = true;
  FOR_EACH_ELEMENT(COMPARE, ==);
  return equal;
}

VECTOR_TEMPLATE constexpr bool operator!=(const Vector& a, const Vector& b) { return !(a == b); }
