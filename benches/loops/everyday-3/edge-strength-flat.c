// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(uint8_t x[restrict 50000], uint8_t o[restrict 50000]) {
  for (int i = 0; i < 200; i++)
    for (int j = 0; j < 250; j++) {
      int up = i > 0 ? i-1 : 0, down = i < 199 ? i+1 : 199, left = j > 0 ? j-1 : 0, right = j < 249 ? j+1 : 249;
      int g = abs(x[i*250+right] - x[i*250+left]) + abs(x[down*250+j] - x[up*250+j]);
      o[i*250+j] = g < 255 ? g : 255;
    }
}
