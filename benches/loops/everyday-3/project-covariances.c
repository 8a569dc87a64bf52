// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(double j[restrict 1500][2][3], double p[restrict 1500][3][3], double o[restrict 1500][2][2]) {
  FOR(n,1500) {
    double t[2][3];
    FOR(a,2) FOR(b,3) { double s = 0; FOR(k,3) s += j[n][a][k] * p[n][k][b]; t[a][b] = s; }
    FOR(a,2) FOR(b,2) { double s = 0; FOR(k,3) s += t[a][k] * j[n][b][k]; o[n][a][b] = s; }
  }
}
