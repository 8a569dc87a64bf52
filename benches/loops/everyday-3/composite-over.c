// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t s[restrict 180][250][4], uint8_t d[restrict 180][250][4], uint8_t o[restrict 180][250][4]) {
  FOR(i,180) FOR(j,250) FOR(c,4) {
    int v = s[i][j][c] + (d[i][j][c] * (255 - s[i][j][3]) + 127) / 255;
    o[i][j][c] = v < 255 ? v : 255;
  }
}
