// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 100][300], float o[restrict 100][300]) {
  FOR(i,100) {
    float s = 0;
    FOR(j,300) o[i][j] = s += x[i][j];
  }
}
