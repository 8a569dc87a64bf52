// Compares the mean time of the matmul in two libraries. A least time would hide the stalls.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { SIDE = 256, CALLS = 5000 };
typedef struct { float *allocated, *data; int64_t offset, sizes[2], strides[2]; } Matrix;
static _Alignas(64) float elements[3][SIDE * SIDE];

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static double mean_time(const char *library) {
  void (*matmul)(Matrix *, Matrix *, Matrix *) = dlsym(dlopen(library, RTLD_NOW), "_mlir_ciface_matmul");
  Matrix m[3];
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < SIDE * SIDE; j++) elements[i][j] = j % 7 - 3;
    m[i] = (Matrix){elements[i], elements[i], 0, {SIDE, SIDE}, {SIDE, 1}};
  }
  double start = microseconds();
  for (int call = 0; call < CALLS; call++) matmul(&m[0], &m[1], &m[2]);
  return (microseconds() - start) / CALLS;
}

int main(int count, char **libraries) {
  double one = mean_time(libraries[1]), two = mean_time(libraries[2]);
  printf("one thread %.0f us, two threads %.0f us, ratio %.2f\n", one, two, two / one);
}
