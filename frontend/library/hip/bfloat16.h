// HIP's names for bfloat16, and its older class, which computes in float and converts only explicitly.

typedef __nv_bfloat16 __hip_bfloat16;
typedef __nv_bfloat162 __hip_bfloat162;
typedef __nv_bfloat16_raw __hip_bfloat16_raw;
typedef __nv_bfloat162_raw __hip_bfloat162_raw;

#define ARITHMETIC(op)                                                                                                 \
  friend hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) { return hip_bfloat16((float)a op (float)b); }       \
  friend hip_bfloat16& operator op##=(hip_bfloat16 & a, hip_bfloat16 b) { return a = a op b; }

struct hip_bfloat16 {
  unsigned short data;

  enum truncate_t { truncate };

  hip_bfloat16() = default;
  explicit hip_bfloat16(float value) : data(__hiplet::round_to_bfloat16(value)) {}
  explicit hip_bfloat16(float value, truncate_t) : data(__float2bfloat16_rz(value).__bits) {}
  static hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  static hip_bfloat16 round_to_bfloat16(float value, truncate_t) { return hip_bfloat16(value, truncate); }

  operator float() const { return __uint_as_float((unsigned)data << 16); }
  hip_bfloat16& operator=(float value) { return *this = hip_bfloat16(value); }

  ARITHMETIC(+)
  ARITHMETIC(-)
  ARITHMETIC(*)
  ARITHMETIC(/)
  friend hip_bfloat16 operator-(hip_bfloat16 a) { return hip_bfloat16(-(float)a); }
};
