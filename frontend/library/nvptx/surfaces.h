// Reading and writing surface objects. They move raw bytes, and `x` counts bytes, so only a value's size matters.

typedef cudaSurfaceObject_t hipSurfaceObject_t;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

// Whatever the size, the data are operands 0 to 3, the surface is 4 and the coordinates are 5 to 7.
#define COORDINATES "l"(surface), "r"(at.x), "r"(at.y), "r"(at.z)

#define READ(geometry, size, mode, data, address)                                                                      \
  asm volatile("suld.b." geometry size mode " " data ", [%4, " address "];"                                            \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                                        \
               : COORDINATES)

#define WRITE(geometry, size, mode, data, address)                                                                     \
  asm volatile("sust.b." geometry size mode " [%4, " address "], " data ";"                                            \
               :                                                                                                       \
               : "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), COORDINATES)

#define BY_MODE(ACCESS, geometry, size, data, address)                                                                 \
  if (mode == cudaBoundaryModeZero) ACCESS(geometry, size, ".zero", data, address);                                    \
  else if (mode == cudaBoundaryModeClamp) ACCESS(geometry, size, ".clamp", data, address);                             \
  else ACCESS(geometry, size, ".trap", data, address);

#define BY_SIZE(ACCESS, geometry, address)                                                                             \
  static_assert(sizeof(T) <= 16 && 16 % sizeof(T) == 0, "a surface holds values of 1, 2, 4, 8 or 16 bytes");           \
  if constexpr (sizeof(T) == 1) {                                                                                      \
    BY_MODE(ACCESS, geometry, ".b8", "{%0}", address)                                                                  \
  } else if constexpr (sizeof(T) == 2) {                                                                               \
    BY_MODE(ACCESS, geometry, ".b16", "{%0}", address)                                                                 \
  } else if constexpr (sizeof(T) == 4) {                                                                               \
    BY_MODE(ACCESS, geometry, ".b32", "{%0}", address)                                                                 \
  } else if constexpr (sizeof(T) == 8) {                                                                               \
    BY_MODE(ACCESS, geometry, ".v2.b32", "{%0, %1}", address)                                                          \
  } else {                                                                                                             \
    BY_MODE(ACCESS, geometry, ".v4.b32", "{%0, %1, %2, %3}", address)                                                  \
  }

#define LIST(...) __VA_ARGS__
#define MODE cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap

#define SURFACE(name, geometry, parameters, arguments, address)                                                        \
  template <class T> void name##read(T* value, cudaSurfaceObject_t surface, LIST parameters, MODE) {                   \
    int3 at = {LIST arguments};                                                                                        \
    unsigned words[4];                                                                                                 \
    BY_SIZE(READ, geometry, address)                                                                                   \
    memcpy(value, words, sizeof(T));                                                                                   \
  }                                                                                                                    \
  template <class T> T name##read(cudaSurfaceObject_t surface, LIST parameters, MODE) {                                \
    T value;                                                                                                           \
    name##read(&value, surface, LIST arguments, mode);                                                                 \
    return value;                                                                                                      \
  }                                                                                                                    \
  template <class T> void name##write(T value, cudaSurfaceObject_t surface, LIST parameters, MODE) {                   \
    int3 at = {LIST arguments};                                                                                        \
    unsigned words[4] = {};                                                                                            \
    memcpy(words, &value, sizeof(T));                                                                                  \
    BY_SIZE(WRITE, geometry, address)                                                                                  \
  }

SURFACE(surf1D, "1d", (int x), (x), "{%5}")
SURFACE(surf2D, "2d", (int x, int y), (x, y), "{%5, %6}")
SURFACE(surf3D, "3d", (int x, int y, int z), (x, y, z), "{%5, %6, %7, %7}")
SURFACE(surf1DLayered, "a1d", (int x, int layer), (x, layer), "{%6, %5}")
SURFACE(surf2DLayered, "a2d", (int x, int y, int layer), (x, y, layer), "{%7, %5, %6, %6}")
SURFACE(surfCubemap, "a2d", (int x, int y, int face), (x, y, face), "{%7, %5, %6, %6}")
SURFACE(surfCubemapLayered, "a2d", (int x, int y, int layer_face), (x, y, layer_face), "{%7, %5, %6, %6}")
