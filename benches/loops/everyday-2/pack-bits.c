// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 80000], uint8_t o[restrict 10000]) {
  FOR(i,10000) {
    uint8_t b = 0;
    FOR(k,8) b |= (x[8*i+k] > .5f) << k;
    o[i] = b;
  }
}
