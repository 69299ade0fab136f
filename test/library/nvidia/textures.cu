// Every geometry and channel type once. The test compares the instructions with nvcc's.

__global__ void textures(cudaTextureObject_t texture, float x, float y, float z, int layer, float4* reals,
                         int2* integers, uchar4* bytes) {
  reals[0] = tex1Dfetch<float4>(texture, layer);
  reals[1].x = tex1D<float>(texture, x) + tex2D<float2>(texture, x, y).y + tex3D<float1>(texture, x, y, z).x;
  reals[2].x =
      tex1DLod<float>(texture, x, z) + tex2DLod<float>(texture, x, y, z) + tex3DLod<float>(texture, x, y, z, x);
  integers[0] = tex1DLayered<int2>(texture, x, layer);
  integers[1].x = tex2DLayered<short>(texture, x, y, layer) + tex2DLayeredLod<char>(texture, x, y, layer, z);
  bytes[0] = texCubemap<uchar4>(texture, x, y, z);
  tex2D(&bytes[1], texture, x, y);
  texCubemapLayered(&bytes[2], texture, x, y, z, layer);
  bytes[3] = tex2Dgather<uchar4>(texture, x, y, 2);
  reals[3] = tex2DGrad<float4>(texture, x, y, make_float2(z, y), make_float2(x, z));
  reals[4] = tex3DGrad<float4>(texture, x, y, z, reals[5], reals[6]);
}

__global__ void surfaces(cudaSurfaceObject_t surface, int x, int y, int z) {
  surf1Dwrite(surf2Dread<float4>(surface, x, y), surface, x, cudaBoundaryModeClamp);
  surf2Dwrite(surf3Dread<unsigned char>(surface, x, y, z, cudaBoundaryModeZero), surface, x, y);
  surf3Dwrite(surf1Dread<short>(surface, x), surface, x, y, z);
  surf2DLayeredwrite(surf1DLayeredread<int2>(surface, x, z), surface, x, y, z);
  surfCubemapwrite(1.0f, surface, x, y, z);
}
