// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(_Float16 x[restrict 40][12][80], float c[restrict 40][40], float s[restrict 40][40], _Float16 o[restrict 40][12][80]) {
  FOR(t,40) FOR(h,12) FOR(k,40) {
    float a = x[t][h][2*k], b = x[t][h][2*k+1];
    o[t][h][2*k] = a * c[t][k] - b * s[t][k];
    o[t][h][2*k+1] = a * s[t][k] + b * c[t][k];
  }
}
