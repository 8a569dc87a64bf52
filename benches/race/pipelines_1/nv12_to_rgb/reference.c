// 64 pixels of two rows at a time. Even and odd pixels share the chroma's words; byte permutes interleave.
#include "abi.h"
#include <immintrin.h>
typedef short W __attribute__((vector_size(64)));
// Where packuswb(even, odd) leaves the pixel of output byte n; green comes from the second source.
#define P(n) ((n) / 3 / 16 * 16 + (n) / 3 % 2 * 8 + (n) / 3 % 16 / 2 + ((n) % 3 == 1) * 64)
#define P4(n) P(n), P(n + 1), P(n + 2), P(n + 3)
#define P16(n) P4(n), P4(n + 4), P4(n + 8), P4(n + 12)
#define P64(n) P16(n), P16(n + 16), P16(n + 32), P16(n + 48)
static const _Alignas(64) unsigned char from[192] = {P64(0), P64(64), P64(128)};
static const uint64_t blue[3] = {0x4924924924924924, 0x2492492492492492, 0x9249249249249249};
void _mlir_ciface_kernel(Memref3 *result, Memref2 *ym, Memref3 *uvm, Memref3 *out) {
  int64_t h = ym->size[0], w = ym->size[1]; // Both are even, and w is at least 64.
  const char *luma = ym->data, *chroma = uvm->data;
  char *o = out->data;
  for (int64_t i = 0; i < h; i += 2)
    for (int64_t next = 0; next < w; next += 64) {
      int64_t j = next < w - 64 ? next : w - 64;
      __m512i uv = _mm512_loadu_si512(chroma + i / 2 * w + j);
      W u = ((W)uv & 255) - 128, v = (W)_mm512_srli_epi16(uv, 8) - 128;
      W d[3] = {(v * 90 + 32) >> 6, (32 - u * 22 - v * 46) >> 6, (u * 113 + 32) >> 6};
      for (int r = 0; r < 2; r++) {
        __m512i y = _mm512_loadu_si512(luma + (i + r) * w + j), c[3];
        W even = (W)y & 255, odd = (W)_mm512_srli_epi16(y, 8);
        for (int k = 0; k < 3; k++) c[k] = _mm512_packus_epi16((__m512i)(even + d[k]), (__m512i)(odd + d[k]));
        for (int k = 0; k < 3; k++) {
          __m512i at = _mm512_load_si512(from + 64 * k), rg = _mm512_permutex2var_epi8(c[0], at, c[1]);
          _mm512_storeu_si512(o + ((i + r) * w + j) * 3 + 64 * k, _mm512_mask_permutexvar_epi8(rg, blue[k], at, c[2]));
        }
      }
    }
  *result = *out;
}
