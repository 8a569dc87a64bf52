#include "abi.h"

static void compute(const float *restrict signal, const float *restrict weights,
                    float *restrict out, int64_t n, int64_t taps) {
  for (int64_t start = 0; start < n; start += 1024) {
    int64_t end = start + 1024 < n ? start + 1024 : n;
    for (int64_t i = start; i < end; i++)
      out[i] = 0;
    for (int64_t k = 0; k < taps; k++)
      for (int64_t i = start; i < end; i++)
        out[i] += signal[i + k] * weights[k];
  }
}

void _mlir_ciface_kernel(Memref1 *result, Memref1 *signal, Memref1 *weights, Memref1 *out) {
  compute(signal->data, weights->data, out->data, out->size[0], weights->size[0]);
  *result = *out;
}
