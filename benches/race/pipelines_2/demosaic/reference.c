// 64 pixels at a time, all in bytes: exact means from pavgb, and masks for the sites. Rows have at least 64 pixels.
#include "abi.h"
#include <immintrin.h>
#define AT(i, j) _mm512_loadu_si512(p + (i) * (w + 2) + (j))
static inline __m512i mean4(__m512i a, __m512i b, __m512i c, __m512i d) {
  __m512i s = _mm512_avg_epu8(a, b), t = _mm512_avg_epu8(c, d);
  return _mm512_sub_epi8(_mm512_avg_epu8(s, t), ((a ^ b) | (c ^ d)) & (s ^ t) & _mm512_set1_epi8(1));
}
static inline void block(const char *p, uint32_t *o, int64_t w, __mmask64 green, int blue_row) {
  __m512i own = AT(1, 1), left = AT(1, 0), right = AT(1, 2), up = AT(0, 1), down = AT(2, 1), a = _mm512_set1_epi8(-1);
  __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  __m512i near = _mm512_mask_avg_epu8(own, green, left, right);
  __m512i far = _mm512_mask_avg_epu8(mean4(AT(0, 0), AT(0, 2), AT(2, 0), AT(2, 2)), green, up, down);
  __m512i g = _mm512_permutexvar_epi32(order, _mm512_mask_mov_epi8(mean4(left, right, up, down), green, own));
  __m512i r = _mm512_permutexvar_epi32(order, blue_row ? far : near), b = _mm512_permutexvar_epi32(order, blue_row ? near : far);
  __m512i l = _mm512_unpacklo_epi8(r, g), h = _mm512_unpackhi_epi8(r, g), m = _mm512_unpacklo_epi8(b, a), n = _mm512_unpackhi_epi8(b, a);
  _mm512_storeu_si512(o, _mm512_unpacklo_epi16(l, m)), _mm512_storeu_si512(o + 16, _mm512_unpackhi_epi16(l, m));
  _mm512_storeu_si512(o + 32, _mm512_unpacklo_epi16(h, n)), _mm512_storeu_si512(o + 48, _mm512_unpackhi_epi16(h, n));
}
static inline __attribute__((always_inline)) void row(const char *p, uint32_t *o, int64_t w, int blue_row) {
  __mmask64 green = blue_row ? 0x5555555555555555 : 0xaaaaaaaaaaaaaaaa;
  for (int64_t j = 0; j < w - 64; j += 64) block(p + j, o + j, w, green, blue_row);
  block(p + w - 64, o + w - 64, w, w & 1 ? ~green : green, blue_row);
}
void _mlir_ciface_kernel(Memref2 *result, Memref2 *raw, Memref2 *out) {
  int64_t h = out->size[0], w = out->size[1];
  for (int64_t i = 0; i < h; i++) {
    const char *p = (char *)raw->data + i * (w + 2);
    uint32_t *o = (uint32_t *)out->data + i * w;
    if (i & 1) row(p, o, w, 1); else row(p, o, w, 0);
  }
  *result = *out;
}
