// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(int32_t x[restrict 30000], int32_t o[restrict 30000]) {
  int peak = 0;
  FOR(i,30000) {
    if (x[i] > peak) peak = x[i];
    o[i] = peak - x[i];
  }
}
