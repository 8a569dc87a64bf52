// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float a[restrict 45150], float x[restrict 300], float y[restrict 300]) {
  for (int i = 0; i < 300; i++) {
    float s = 0;
    for (int j = 0; j <= i; j++) s += a[i * (i+1) / 2 + j] * x[j];
    y[i] = s;
  }
}
