// Reading texture objects. The hardware always gives four 32-bit channels, which are narrowed to the type asked for.

typedef cudaTextureObject_t hipTextureObject_t;

namespace __hiplet {
template <class Texel, class = void> struct channels_of {
  typedef Texel __element;
  static constexpr int __size = 1;
};
template <class Texel> struct channels_of<Texel, std::void_t<typename Texel::__element>> : Texel {};

template <class Texel, class Channel> Texel texel_of(Channel x, Channel y, Channel z, Channel w) {
  typedef typename channels_of<Texel>::__element Element;
  constexpr int count = channels_of<Texel>::__size;
  static_assert(sizeof(Element) <= 4 && count != 3, "a texel has 1, 2 or 4 channels of at most 32 bits");
  if constexpr (count == 1) return {Element(x)};
  else if constexpr (count == 2) return {Element(x), Element(y)};
  else return {Element(x), Element(y), Element(z), Element(w)};
}
}

// The texture is %4, and the inputs start at %5.
#define FETCH_AS(Channel, constraint, instruction, operands, ...)                                                      \
  Channel r, g, b, a;                                                                                                  \
  asm volatile(instruction " {%0, %1, %2, %3}, " operands ";"                                                          \
               : "=" constraint(r), "=" constraint(g), "=" constraint(b), "=" constraint(a)                            \
               : "l"(texture), __VA_ARGS__);                                                                           \
  return __hiplet::texel_of<Texel>(r, g, b, a);

#define FETCH(operation, coordinate, ...)                                                                              \
  typedef typename __hiplet::channels_of<Texel>::__element Element;                                                    \
  static_assert(!__is_class(Element), "a texel's channels are integers or floats");                                    \
  if constexpr (__is_same(Element, float)) {                                                                           \
    FETCH_AS(float, "f", operation ".v4.f32." coordinate, __VA_ARGS__)                                                 \
  } else if constexpr (Element(-1) < 0) {                                                                              \
    FETCH_AS(int, "r", operation ".v4.s32." coordinate, __VA_ARGS__)                                                   \
  } else {                                                                                                             \
    FETCH_AS(unsigned, "r", operation ".v4.u32." coordinate, __VA_ARGS__)                                              \
  }

#define LIST(...) __VA_ARGS__

// Each function either returns the texel or stores it through a pointer.
#define TEXTURE(name, parameters, arguments, ...)                                                                      \
  template <class Texel> Texel name(cudaTextureObject_t texture, LIST parameters) { FETCH(__VA_ARGS__) }               \
  template <class Texel> void name(Texel* texel, cudaTextureObject_t texture, LIST parameters) {                       \
    *texel = name<Texel>(texture, LIST arguments);                                                                     \
  }

// A geometry with its plain form, and that with a level of detail, which is operand `next`.
#define GEOMETRY(name, geometry, parameters, arguments, coordinates, next, ...)                                        \
  TEXTURE(name, parameters, arguments, "tex." geometry, "f32", "[%4, " coordinates "]", __VA_ARGS__)                   \
  TEXTURE(name##Lod, (LIST parameters, float level), (LIST arguments, level), "tex.level." geometry, "f32",            \
          "[%4, " coordinates "], " next, __VA_ARGS__, "f"(level))

GEOMETRY(tex1D, "1d", (float x), (x), "{%5}", "%6", "f"(x))
GEOMETRY(tex2D, "2d", (float x, float y), (x, y), "{%5, %6}", "%7", "f"(x), "f"(y))
GEOMETRY(tex3D, "3d", (float x, float y, float z), (x, y, z), "{%5, %6, %7, %7}", "%8", "f"(x), "f"(y), "f"(z))
GEOMETRY(texCubemap, "cube", (float x, float y, float z), (x, y, z), "{%5, %6, %7, %7}", "%8", "f"(x), "f"(y), "f"(z))
GEOMETRY(tex1DLayered, "a1d", (float x, int layer), (x, layer), "{%5, %6}", "%7", "r"(layer), "f"(x))
GEOMETRY(tex2DLayered, "a2d", (float x, float y, int layer), (x, y, layer), "{%5, %6, %7, %7}", "%8", "r"(layer),
         "f"(x), "f"(y))
GEOMETRY(texCubemapLayered, "acube", (float x, float y, float z, int layer), (x, y, z, layer), "{%5, %6, %7, %8}", "%9",
         "r"(layer), "f"(x), "f"(y), "f"(z))

TEXTURE(tex1Dfetch, (int x), (x), "tex.1d", "s32", "[%4, {%5}]", "r"(x))
TEXTURE(tex1DGrad, (float x, float dx, float dy), (x, dx, dy), "tex.grad.1d", "f32", "[%4, {%5}], {%6}, {%7}", "f"(x),
        "f"(dx), "f"(dy))
TEXTURE(tex2DGrad, (float x, float y, float2 dx, float2 dy), (x, y, dx, dy), "tex.grad.2d", "f32",
        "[%4, {%5, %6}], {%7, %8}, {%9, %10}", "f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y))
TEXTURE(tex3DGrad, (float x, float y, float z, float4 dx, float4 dy), (x, y, z, dx, dy), "tex.grad.3d", "f32",
        "[%4, {%5, %6, %7, %7}], {%8, %9, %10, %10}, {%11, %12, %13, %13}", "f"(x), "f"(y), "f"(z), "f"(dx.x),
        "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z))

#define GATHER(channel) FETCH("tld4." channel ".2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y))

// One channel of the four texels that filtering would blend.
template <class Texel> Texel tex2Dgather(cudaTextureObject_t texture, float x, float y, int channel = 0) {
  if (channel == 0) {
    GATHER("r")
  } else if (channel == 1) {
    GATHER("g")
  } else if (channel == 2) {
    GATHER("b")
  } else {
    GATHER("a")
  }
}

template <class Texel> void tex2Dgather(Texel* texel, cudaTextureObject_t texture, float x, float y, int channel = 0) {
  *texel = tex2Dgather<Texel>(texture, x, y, channel);
}
