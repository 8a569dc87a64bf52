// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 240][1200], uint8_t y[restrict 240][600], uint8_t u[restrict 240][300], uint8_t v[restrict 240][300]) {
  FOR(i,240) FOR(j,300) {
    y[i][2*j] = x[i][4*j];
    u[i][j] = x[i][4*j+1];
    y[i][2*j+1] = x[i][4*j+2];
    v[i][j] = x[i][4*j+3];
  }
}
