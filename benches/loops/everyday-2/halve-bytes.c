// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 480][600], uint8_t o[restrict 240][300]) {
  FOR(i,240) FOR(j,300) o[i][j] = (x[2*i][2*j] + x[2*i][2*j+1] + x[2*i+1][2*j] + x[2*i+1][2*j+1] + 2) >> 2;
}
