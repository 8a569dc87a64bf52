#include "abi.h"

static void compute(const float *restrict a, const float *restrict b, float *restrict out,
                    int64_t m, int64_t n, int64_t k) {
  for (int64_t i = 0; i < m; i++)
    for (int64_t j = 0; j < n; j++) {
      float sum = 0;
      for (int64_t p = 0; p < k; p++)
        sum += (a[i * k + p] - b[j * k + p]) * (a[i * k + p] - b[j * k + p]);
      out[i * n + j] = sum;
    }
}

void _mlir_ciface_kernel(Memref2 *result, Memref2 *a, Memref2 *b, Memref2 *out) {
  compute(a->data, b->data, out->data, a->size[0], b->size[0], a->size[1]);
  *result = *out;
}
