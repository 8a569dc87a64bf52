// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 20000], int32_t at[restrict 20000], int32_t count[restrict 1]) {
  int n = 0;
  for (int i = 0; i < 20000; i++) if (x[i] > .8f) at[n++] = i;
  count[0] = n;
}
