// 64 channels at a time. A column's three rows are interleaved once and feed three vpdpbusd each;
// the packs undo the order that the unpacks made. The last block overlaps: there are at least 64 channels.
#include "abi.h"
#include <immintrin.h>
typedef struct { __m512i v[4]; } Four;
static inline Four column(const char *p, int64_t step) {
  __m512i a = _mm512_loadu_si512(p), b = _mm512_loadu_si512(p + step), c = _mm512_loadu_si512(p + 2 * step), z = {0};
  __m512i l = _mm512_unpacklo_epi8(a, b), h = _mm512_unpackhi_epi8(a, b), m = _mm512_unpacklo_epi8(c, z), n = _mm512_unpackhi_epi8(c, z);
  return (Four){{_mm512_unpacklo_epi16(l, m), _mm512_unpackhi_epi16(l, m), _mm512_unpacklo_epi16(h, n), _mm512_unpackhi_epi16(h, n)}};
}
static inline Four reordered(const int32_t *p) {
  Four r;
  for (int q = 0; q < 4; q++)
    for (int l = 0; l < 4; l++) __builtin_memcpy((char *)&r.v[q] + 16 * l, p + 16 * l + 4 * q, 16);
  return r;
}
void _mlir_ciface_kernel(Memref3 *result, Memref3 *xm, Memref3 *km, Memref1 *bm, Memref1 *sm, Memref3 *out) {
  int64_t h = out->size[0], w = out->size[1], c = out->size[2], row = (w + 2) * c, blocks = (c + 63) / 64;
  Four taps[blocks][3], bias[blocks], scale[blocks];
  for (int64_t b = 0; b < blocks; b++) {
    int64_t at = b * 64 < c - 64 ? b * 64 : c - 64;
    for (int j = 0; j < 3; j++) taps[b][j] = column((char *)km->data + j * c + at, 3 * c);
    bias[b] = reordered((int32_t *)bm->data + at), scale[b] = reordered((int32_t *)sm->data + at);
  }
  for (int64_t i = 0; i < h; i++)
    for (int64_t b = 0; b < blocks; b++) {
      int64_t at = b * 64 < c - 64 ? b * 64 : c - 64;
      const char *x = (char *)xm->data + i * row + at;
      char *o = (char *)out->data + i * w * c + at;
      Four left = column(x, row), middle = column(x + c, row);
      for (int64_t j = 0; j < w; j++) {
        Four right = column(x + (j + 2) * c, row);
        __m512i r[4];
        for (int q = 0; q < 4; q++) {
          __m512i s = _mm512_dpbusd_epi32(bias[b].v[q], left.v[q], taps[b][0].v[q]);
          s = _mm512_dpbusd_epi32(_mm512_dpbusd_epi32(s, middle.v[q], taps[b][1].v[q]), right.v[q], taps[b][2].v[q]);
          r[q] = _mm512_cvtps_epi32(_mm512_cvtepi32_ps(s) * (__m512)scale[b].v[q]);
        }
        __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32(r[0], r[1]), _mm512_packs_epi32(r[2], r[3]));
        _mm512_storeu_si512(o + j * c, bytes ^ _mm512_set1_epi8(-128));
        left = middle, middle = right;
      }
    }
  *result = *out;
}
