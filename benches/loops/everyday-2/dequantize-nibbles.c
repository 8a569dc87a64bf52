// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t q[restrict 1024][32], float s[restrict 1024], uint8_t z[restrict 1024], float o[restrict 1024][64]) {
  FOR(g,1024) FOR(j,32) {
    o[g][2*j] = ((q[g][j] & 15) - (z[g] & 15)) * s[g];
    o[g][2*j+1] = ((q[g][j] >> 4) - (z[g] & 15)) * s[g];
  }
}
