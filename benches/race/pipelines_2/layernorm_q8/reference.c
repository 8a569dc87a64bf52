// Both moments by vpdpbusd, a row ahead so that the root and the divisions overlap other work. Rows have at least 64 bytes.
#pragma float_control(precise, on)
#include "abi.h"
#include <immintrin.h>
typedef struct { float mean, inverse; } Moments;
static inline Moments moments(const int8_t *x, int64_t w) {
  __m512i s = {0}, q = {0}, one = _mm512_set1_epi8(1), sign = _mm512_set1_epi8(-128);
  int64_t j = 0;
  for (; j + 64 <= w; j += 64) {
    __m512i v = _mm512_loadu_si512(x + j);
    s = _mm512_dpbusd_epi32(s, one, v), q = _mm512_dpbusd_epi32(q, v ^ sign, v);
  }
  __m512i v = _mm512_maskz_loadu_epi8((1ull << (w - j)) - 1, x + j);
  int64_t total = _mm512_reduce_add_epi32(_mm512_dpbusd_epi32(s, one, v));
  int64_t squares = _mm512_reduce_add_epi32(_mm512_dpbusd_epi32(q, v ^ sign, v)) - 128 * total;
  float root = w * squares - total * total + 1;
  __asm__("vsqrtss %0, %0, %0" : "+x"(root)); // Exact, whatever -ffast-math allows.
  return (Moments){(float)total / w, w / root};
}
void _mlir_ciface_kernel(Memref2 *result, Memref2 *xm, Memref1 *gm, Memref1 *bm, Memref2 *out) {
  int64_t h = out->size[0], w = out->size[1];
  const int8_t *x = xm->data;
  const float *gain = gm->data, *bias = bm->data;
  int8_t *o = out->data;
  __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  Moments m = moments(x, w);
  for (int64_t i = 0; i < h; i++, x += w, o += w) {
    __m512 mean = _mm512_set1_ps(m.mean), inverse = _mm512_set1_ps(m.inverse);
    if (i + 1 < h) m = moments(x + w, w);
    for (int64_t next = 0; next < w; next += 64) {
      int64_t j = next < w - 64 ? next : w - 64;
      __m512i r[4];
      for (int k = 0; k < 4; k++) {
        int64_t at = j + 16 * k;
        __m512 v = _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128((void *)(x + at))));
        r[k] = _mm512_cvtps_epi32(_mm512_fmadd_ps((v - mean) * inverse, _mm512_loadu_ps(gain + at), _mm512_loadu_ps(bias + at)));
      }
      __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32(r[0], r[1]), _mm512_packs_epi32(r[2], r[3]));
      _mm512_storeu_si512(o + j, _mm512_permutexvar_epi32(order, bytes));
    }
  }
  *result = *out;
}
