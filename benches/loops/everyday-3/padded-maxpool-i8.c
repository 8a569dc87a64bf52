// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(int8_t x[restrict 1][56][56][24], int8_t o[restrict 1][28][28][24]) {
  FOR(i,28) FOR(j,28) {
    FOR(c,24) o[0][i][j][c] = -128;
    FOR(a,3) FOR(b,3) {
      long p = 2*i + a - 1, q = 2*j + b - 1;
      if (p >= 0 && q >= 0) FOR(c,24) o[0][i][j][c] = x[0][p][q][c] > o[0][i][j][c] ? x[0][p][q][c] : o[0][i][j][c];
    }
  }
}
