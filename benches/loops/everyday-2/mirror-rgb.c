// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 240][320][3], uint8_t o[restrict 240][320][3]) {
  FOR(i,240) FOR(j,320) FOR(c,3) o[i][j][c] = x[i][319-j][c];
}
