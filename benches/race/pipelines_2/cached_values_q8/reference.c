// The scales go into the probabilities. 64 tokens at a time, with 4 heads by 64 features in registers.
#include "abi.h"
#include <immintrin.h>
#include <string.h>
void _mlir_ciface_kernel(Memref3 *result, Memref3 *pm, Memref3 *vm, Memref2 *sm, Memref3 *out) {
  int64_t groups = vm->size[0], n = vm->size[1];
  for (int64_t g = 0; g < groups; g++) {
    const float *p = (float *)pm->data + g * 4 * n, *scale = (float *)sm->data + g * n;
    const int8_t *v = (int8_t *)vm->data + g * n * 128;
    __m512 sums[4][8] = {0};
    for (int64_t from = 0; from < n; from += 64) {
      int64_t count = n - from < 64 ? n - from : 64;
      float w[4][64];
      for (int h = 0; h < 4; h++)
        for (int64_t t = 0; t < count; t++) w[h][t] = p[h * n + from + t] * scale[from + t];
      for (int half = 0; half < 2; half++) {
        __m512 s[4][4];
        for (int h = 0; h < 4; h++)
          for (int k = 0; k < 4; k++) s[h][k] = sums[h][4 * half + k];
        for (int64_t t = 0; t < count; t++) {
          const int8_t *row = v + (from + t) * 128 + 64 * half;
          __builtin_prefetch(row + 64 * 128);
          for (int k = 0; k < 4; k++) {
            __m512 x = _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128((void *)(row + 16 * k))));
            for (int h = 0; h < 4; h++) s[h][k] = _mm512_fmadd_ps(x, _mm512_set1_ps(w[h][t]), s[h][k]);
          }
        }
        for (int h = 0; h < 4; h++)
          for (int k = 0; k < 4; k++) sums[h][4 * half + k] = s[h][k];
      }
    }
    memcpy((float *)out->data + g * 512, sums, sizeof sums);
  }
  *result = *out;
}
