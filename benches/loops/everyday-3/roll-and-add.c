// flags: -fno-trapping-math -ffp-contract=off
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float x[restrict 28][28][96], float b[restrict 96], float o[restrict 28][28][96]) {
  FOR(i,28) FOR(j,28) FOR(c,96) o[i][j][c] = x[i][j][c] + b[c] + x[(i+3)%28][(j+3)%28][c];
}
