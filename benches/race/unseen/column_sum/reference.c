#include "abi.h"

static void compute(const float *restrict x, float *restrict out, int64_t m, int64_t n) {
  for (int64_t j = 0; j < n; j++)
    out[j] = 0;
  for (int64_t i = 0; i < m; i++)
    for (int64_t j = 0; j < n; j++)
      out[j] += x[i * n + j];
}

void _mlir_ciface_kernel(Memref1 *result, Memref2 *x, Memref1 *out) {
  compute(x->data, out->data, x->size[0], x->size[1]);
  *result = *out;
}
