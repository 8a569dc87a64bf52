// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(int16_t ids[restrict 900], int16_t keys[restrict 200], int32_t o[restrict 200]) {
  FOR(i,200) {
    int j = 0;
    while (j < 900 && ids[j] != keys[i]) j++;
    o[i] = j;
  }
}
