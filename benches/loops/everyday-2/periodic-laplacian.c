// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(double u[restrict 150][150], double o[restrict 150][150]) {
  FOR(i,150) FOR(j,150)
    o[i][j] = u[(i+149)%150][j] + u[(i+1)%150][j] + u[i][(j+149)%150] + u[i][(j+1)%150] - 4 * u[i][j];
}
