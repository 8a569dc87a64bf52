// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint64_t a[restrict 60][4], uint64_t b[restrict 500][4], int32_t o[restrict 60][500]) {
  FOR(i,60) FOR(j,500) {
    int s = 0;
    FOR(k,4) s += __builtin_popcountll(a[i][k] ^ b[j][k]);
    o[i][j] = s;
  }
}
