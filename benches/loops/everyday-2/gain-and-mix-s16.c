// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
static inline int clamp(int v, int lo, int hi) { return v < lo ? lo : v > hi ? hi : v; }
void kernel(int16_t a[restrict 48000], int16_t b[restrict 48000], int16_t o[restrict 48000]) {
  FOR(i,48000) o[i] = clamp(clamp((a[i] * 9000 + 128) >> 8, -32768, 32767) + b[i], -32768, 32767);
}
