// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
static inline int clamp(int v, int lo, int hi) { return v < lo ? lo : v > hi ? hi : v; }
void kernel(float x[restrict 40000], float w[restrict 40000], float h[restrict 50]) {
  FOR(b,50) h[b] = 0;
  FOR(i,40000) h[clamp((int)((x[i] - .1f) * 62.5f), 0, 49)] += w[i];
}
