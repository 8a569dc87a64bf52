// One vpdpwssd for 16 pairs, with the zero points folded into the bias; the packs undo the unpacks. n is at least 64.
#include "abi.h"
#include <immintrin.h>
void _mlir_ciface_kernel(Memref1 *result, Memref1 *am, Memref1 *bm, Memref1 *zm, Memref1 *sm, Memref1 *out) {
  const uint8_t *a = am->data, *b = bm->data, *z = zm->data;
  const int16_t *s = sm->data;
  uint8_t *o = out->data;
  int64_t n = out->size[0];
  __m512i scale = _mm512_set1_epi32((uint16_t)s[0] | (uint32_t)s[1] << 16), low = _mm512_set1_epi8(z[2]), none = {0};
  __m512i bias = _mm512_set1_epi32(8192 + (z[2] << 14) - z[0] * s[0] - z[1] * s[1]);
#define SUM(pairs) _mm512_srai_epi32(_mm512_dpwssd_epi32(bias, pairs, scale), 14)
#define HALF(v) _mm512_packs_epi32(SUM(_mm512_unpacklo_epi8(v, none)), SUM(_mm512_unpackhi_epi8(v, none)))
  for (int64_t next = 0; next < n; next += 64) {
    int64_t i = next < n - 64 ? next : n - 64;
    __m512i x = _mm512_loadu_si512(a + i), y = _mm512_loadu_si512(b + i), l = _mm512_unpacklo_epi8(x, y), h = _mm512_unpackhi_epi8(x, y);
    _mm512_storeu_si512(o + i, _mm512_max_epu8(_mm512_packus_epi16(HALF(l), HALF(h)), low));
  }
  *result = *out;
}
