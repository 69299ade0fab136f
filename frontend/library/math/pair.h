// Twice the precision, as the unevaluated sum of two numbers (Dekker, 1971). Everything here needs finite values.

namespace __hiplet::math {

template <class F> struct Pair {
  F high, low;

  // A constant that is given as two doubles.
  static Pair of(double high, double low) { return {F(high), F(high - F(high) + low)}; }

  static Pair sum(F x, F y) {
    F high = add(x, y);
    F y_part = add(high, -x);
    return {high, add(x, y_part - high) + add(y, -y_part)};
  }

  // Cheaper, where |x| >= |y|.
  static Pair ordered_sum(F x, F y) {
    F high = add(x, y);
    return {high, add(add(x, -high), y)};
  }

  static Pair product(F x, F y) {
    F high = multiply(x, y);
    return {high, fma(x, y, -high)};
  }

  F rounded() const { return high + low; }
  Pair normalized() const { return ordered_sum(high, low); }
  Pair operator-() const { return {-high, -low}; }

  Pair operator+(Pair y) const {
    Pair result = sum(high, y.high);
    return {result.high, result.low + (low + y.low)};
  }

  Pair operator*(F y) const {
    Pair result = product(high, y);
    return {result.high, fma(low, y, result.low)};
  }

  Pair operator*(Pair y) const {
    Pair result = *this * y.high;
    return {result.high, fma(high, y.low, result.low)};
  }

  // The divisor and its reciprocal must be normal.
  Pair operator/(Pair y) const {
    F inverse = reciprocal(y.high);
    F quotient = multiply(high, inverse);
    return {quotient, fma(-quotient, y.low, fma(-quotient, y.high, high) + low) * inverse};
  }
};

}
