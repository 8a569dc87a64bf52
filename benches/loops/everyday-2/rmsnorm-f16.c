// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(_Float16 x[restrict 24][1152], _Float16 w[restrict 1152], _Float16 o[restrict 24][1152]) {
  FOR(i,24) {
    float s = 0;
    FOR(j,1152) s += (float)x[i][j] * (float)x[i][j];
    float r = 1 / sqrtf(s / 1152 + 1e-6f);
    FOR(j,1152) o[i][j] = (_Float16)((float)x[i][j] * r * (float)w[j]);
  }
}
