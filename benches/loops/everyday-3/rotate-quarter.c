// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 270][480], uint8_t o[restrict 480][270]) {
  FOR(i,480) FOR(j,270) o[i][j] = x[269-j][i];
}
