// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 150][420], int32_t o[restrict 420]) {
  float best[420];
  FOR(j,420) best[j] = INFINITY, o[j] = 0;
  FOR(i,150) FOR(j,420) if (x[i][j] < best[j]) best[j] = x[i][j], o[j] = i;
}
