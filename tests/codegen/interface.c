/* Calls interface.mlir. It is valid as C and as C++. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "interface.h"

#ifdef __cplusplus
extern "C" {
#endif
extern int64_t calls;
int16_t negate(int16_t x) { return -x; }
float _mlir_ciface_observe(lanecraft_memref1d_f32 *x, int8_t add) {
  return x->data[x->sizes[0] - 1] + add;
}
#ifdef __cplusplus
}
#endif

int main(void) {
  float numbers[] = {1, 2, 3, 4, 5, 6};
  lanecraft_memref2d_f32 matrix = {numbers, numbers, 0, {2, 3}, {3, 1}}, copy;
  _mlir_ciface_copy_of(&copy, &matrix);
  assert(copy.sizes[0] == 2 && copy.strides[0] == 3 && copy.data[5] == 6);
  assert((uintptr_t)copy.data % 64 == 0);
  free(copy.allocated);

  double number = 2.5;
  lanecraft_memref0d_f64 scalar = {&number, &number, 0};
  lanecraft_results_of_several all;
  _mlir_ciface_several(&all, false, &scalar, (_Float16)1.5);
  assert(all.result0 && all.result1.rank == 0 && all.result2 == 1.5 && all.result3 == 0);
  assert(((lanecraft_memref0d_f64 *)all.result1.descriptor)->data == &number);
  free(all.result1.descriptor);

  lanecraft_memref1d_f32 row = {numbers, numbers, 0, {4}, {1}};
  assert(_mlir_ciface_call_back(&row, 7) == -3 && calls == 1);

  lanecraft_4xi32 lanes = {1, 2, 3, 4};
  assert(_mlir_ciface_doubled(lanes)[3] == 8);
  puts("all agree");
}
