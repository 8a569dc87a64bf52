// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 200][200], float o[restrict 200]) {
  FOR(i,200) {
    float s = 0;
    FOR(j,i+1) s += x[i][j] * x[i][j];
    o[i] = sqrtf(s);
  }
}
