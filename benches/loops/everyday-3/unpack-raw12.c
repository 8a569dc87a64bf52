// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 120000], uint16_t o[restrict 80000]) {
  FOR(i,40000) {
    o[2*i] = x[3*i] << 4 | (x[3*i+2] & 15);
    o[2*i+1] = x[3*i+1] << 4 | x[3*i+2] >> 4;
  }
}
