// Four rows at a time. Fields are masked in place and shifted once after the sum; the offset is one sum of x.
#include "abi.h"
#include <immintrin.h>
void _mlir_ciface_kernel(Memref1 *result, Memref3 *wm, Memref1 *sm, Memref3 *xm, Memref1 *out) {
  int64_t m = wm->size[0], groups = wm->size[1]; // m is at least 4.
  const char *w = wm->data, *x = xm->data;
  __m512i all = {0};
  for (int64_t g = 0; g < groups * 4; g++) all = _mm512_dpbusd_epi32(all, _mm512_set1_epi8(1), _mm512_loadu_si512(x + g * 64));
  int offset = _mm512_reduce_add_epi32(all);
  for (int64_t next = 0; next < m; next += 4) {
    int64_t i = next < m - 4 ? next : m - 4;
    __m512i s[4][4] = {0};
    for (int64_t g = 0; g < groups; g++)
#pragma unroll
      for (int r = 0; r < 4; r++) {
        __m512i b = _mm512_loadu_si512(w + ((i + r) * groups + g) * 64);
#pragma unroll
        for (int f = 0; f < 4; f++)
          s[r][f] = _mm512_dpbusd_epi32(s[r][f], b & _mm512_set1_epi8(3 << 2 * f), _mm512_loadu_si512(x + (g * 4 + f) * 64));
      }
#pragma unroll
    for (int r = 0; r < 4; r++) {
      __m512i t = s[r][0];
#pragma unroll
      for (int f = 1; f < 4; f++) t = _mm512_add_epi32(t, _mm512_srai_epi32(s[r][f], 2 * f));
      ((float *)out->data)[i + r] = (_mm512_reduce_add_epi32(t) - offset) * ((float *)sm->data)[i + r];
    }
  }
  *result = *out;
}
