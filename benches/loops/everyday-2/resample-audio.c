// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 14702], float o[restrict 16000]) {
  for (int i = 0; i < 16000; i++) {
    int p = i * 60211, k = p >> 16;
    float f = (p & 65535) * (1.f/65536);
    o[i] = x[k] + f * (x[k+1] - x[k]);
  }
}
