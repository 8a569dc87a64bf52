// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 240][320][3], uint16_t o[restrict 240][320]) {
  FOR(i,240) FOR(j,320) o[i][j] = (x[i][j][0] >> 3) << 11 | (x[i][j][1] >> 2) << 5 | x[i][j][2] >> 3;
}
