// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(double v[restrict 3000][7], int32_t col[restrict 3000][7], double x[restrict 1000], double y[restrict 3000]) {
  FOR(i,3000) {
    double s = 0;
    FOR(k,7) s += v[i][k] * x[col[i][k]];
    y[i] = s;
  }
}
