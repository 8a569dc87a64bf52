// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
static inline uint16_t to_bf16(float f) { uint32_t u; memcpy(&u, &f, 4); return f != f ? 0x7fc0 : (u + 0x7fff + (u >> 16 & 1)) >> 16; }
void kernel(float x[restrict 96][700], float s[restrict 96], uint16_t o[restrict 96][700]) {
  FOR(i,96) FOR(j,700) o[i][j] = to_bf16(x[i][j] * s[i]);
}
