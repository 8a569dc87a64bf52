#include "abi.h"
#include "blas.h"

void _mlir_ciface_kernel(Memref2 *result, Memref2 *x, Memref2 *weights, Memref1 *bias,
                         Memref2 *out) {
  int64_t m = x->size[0], k = x->size[1], n = weights->size[0];
  const float *restrict b = bias->data;
  float *restrict c = out->data;
  sgemm(ROW_MAJOR, NO_TRANSPOSE, TRANSPOSE, m, n, k, 1, x->data, k, weights->data, k, 0, c, n);
  for (int64_t i = 0; i < m; i++)
    for (int64_t j = 0; j < n; j++) {
      float sum = c[i * n + j] + b[j];
      c[i * n + j] = sum > 0 ? sum : 0;
    }
  *result = *out;
}
