// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 224][224][3], float mean[restrict 3], float scale[restrict 3], float o[restrict 3][224][224]) {
  FOR(c,3) FOR(i,224) FOR(j,224) o[c][i][j] = (x[i][j][c] * (1.f/255) - mean[c]) * scale[c];
}
