// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float p[restrict 10000][3], float r[restrict 3][3], float t[restrict 3], float o[restrict 10000][3]) {
  FOR(i,10000) FOR(j,3) {
    float s = t[j];
    FOR(k,3) s += p[i][k] * r[k][j];
    o[i][j] = s;
  }
}
