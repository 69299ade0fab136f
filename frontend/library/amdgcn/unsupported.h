// What only NVIDIA's chips have here, refused by name.

struct __hip_texture;
struct __hip_surface;
typedef __hip_texture* hipTextureObject_t;
typedef __hip_surface* hipSurfaceObject_t;

#define NVIDIA_ONLY(name)                                                                                              \
  template <class T = int, class... Arguments>                                                                         \
  T name(Arguments...) __attribute__((unavailable("textures and surfaces are supported only on NVIDIA")));

NVIDIA_ONLY(tex1Dfetch)
NVIDIA_ONLY(tex1D)
NVIDIA_ONLY(tex2D)
NVIDIA_ONLY(tex3D)
NVIDIA_ONLY(tex1DLayered)
NVIDIA_ONLY(tex2DLayered)
NVIDIA_ONLY(tex2DLod)
NVIDIA_ONLY(tex2Dgather)
NVIDIA_ONLY(texCubemap)
NVIDIA_ONLY(surf1Dread)
NVIDIA_ONLY(surf2Dread)
NVIDIA_ONLY(surf3Dread)
NVIDIA_ONLY(surf1Dwrite)
NVIDIA_ONLY(surf2Dwrite)
NVIDIA_ONLY(surf3Dwrite)
