// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
static inline uint16_t to_bf16(float f) { uint32_t u; memcpy(&u, &f, 4); return f != f ? 0x7fc0 : (u + 0x7fff + (u >> 16 & 1)) >> 16; }
static inline float from_bf16(uint16_t h) { uint32_t u = (uint32_t)h << 16; float f; memcpy(&f, &u, 4); return f; }
void kernel(float table[restrict 1000][48], int64_t ids[restrict 128][20], float o[restrict 128][48]) {
  FOR(i,128) {
    FOR(j,48) o[i][j] = 0;
    FOR(k,20) FOR(j,48) o[i][j] += from_bf16(to_bf16(table[ids[i][k]][j]));
  }
}
