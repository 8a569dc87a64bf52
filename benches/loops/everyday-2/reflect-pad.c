// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 24][56][56], float o[restrict 24][62][62]) {
  FOR(c,24) FOR(i,62) FOR(j,62) o[c][i][j] = x[c][55 - labs(55 - labs(i-3))][55 - labs(55 - labs(j-3))];
}
