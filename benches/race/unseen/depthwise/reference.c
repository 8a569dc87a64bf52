#include "abi.h"

static void compute(const float *restrict image, const float *restrict filter, float *restrict out,
                    int64_t h, int64_t w, int64_t channels) {
  for (int64_t y = 0; y < h; y++)
    for (int64_t x = 0; x < w; x++)
      for (int64_t c = 0; c < channels; c++) {
        float sum = 0;
        for (int r = 0; r < 3; r++)
          for (int s = 0; s < 3; s++)
            sum += image[((y + r) * (w + 2) + x + s) * channels + c] *
                   filter[(r * 3 + s) * channels + c];
        out[(y * w + x) * channels + c] = sum;
      }
}

void _mlir_ciface_kernel(Memref4 *result, Memref4 *image, Memref3 *filter, Memref4 *out) {
  compute(image->data, filter->data, out->data, out->size[1], out->size[2], out->size[3]);
  *result = *out;
}
