// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float a[restrict 220][220]) {
  FOR(i,220) FOR(j,i) a[i][j] = a[j][i] = (a[i][j] + a[j][i]) * .5f;
}
