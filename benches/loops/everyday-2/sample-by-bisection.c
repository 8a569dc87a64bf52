// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(int32_t w[restrict 500], float u[restrict 2000], int32_t cdf[restrict 500], int32_t o[restrict 2000]) {
  int s = 0;
  FOR(i,500) cdf[i] = s += w[i];
  FOR(i,2000) {
    int key = u[i] * s, lo = 0, hi = 500;
    while (lo < hi) {
      int mid = (lo + hi) >> 1;
      if (cdf[mid] <= key) lo = mid + 1; else hi = mid;
    }
    o[i] = lo;
  }
}
