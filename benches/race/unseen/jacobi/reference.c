#include "abi.h"

static void compute(const float *restrict x, float *restrict out, int64_t m, int64_t n) {
  for (int64_t i = 0; i < m; i++)
    for (int64_t j = 0; j < n; j++) {
      const float *here = x + (i + 1) * (n + 2) + j + 1;
      out[i * n + j] = 0.2f * (here[-(n + 2)] + here[n + 2] + here[-1] + here[1] + here[0]);
    }
}

void _mlir_ciface_kernel(Memref2 *x, Memref2 *out) {
  compute(x->data, out->data, out->size[0], out->size[1]);
}
