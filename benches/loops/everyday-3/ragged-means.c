// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(int32_t len[restrict 1500], float x[restrict 48000], float o[restrict 1500]) {
  int start = 0;
  FOR(i,1500) {
    int n = (len[i] & 31) + 1;
    float s = 0;
    for (int k = start; k < start + n; k++) s += x[k];
    o[i] = s / n;
    start += n;
  }
}
