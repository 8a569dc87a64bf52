// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 12][60][60], float o[restrict 3][120][120]) {
  FOR(c,3) FOR(i,120) FOR(j,120) o[c][i][j] = x[c*4 + i%2*2 + j%2][i/2][j/2];
}
