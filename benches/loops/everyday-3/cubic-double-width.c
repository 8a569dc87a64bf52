// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
static inline long mirror(long j) { return j > 299 ? 598 - j : j; }
void kernel(float x[restrict 64][300], float o[restrict 64][600]) {
  FOR(i,64) FOR(j,300) {
    o[i][2*j] = x[i][j];
    o[i][2*j+1] = .5625f * (x[i][j] + x[i][mirror(j+1)]) - .0625f * (x[i][labs(j-1)] + x[i][mirror(j+2)]);
  }
}
