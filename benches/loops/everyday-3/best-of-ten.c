// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 4000][10], int64_t o[restrict 4000]) {
  FOR(i,4000) {
    float best = -INFINITY;
    long at = 0;
    FOR(j,10) if (x[i][j] > best) best = x[i][j], at = j;
    o[i] = at;
  }
}
