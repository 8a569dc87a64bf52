// flags: -fassociative-math -fno-signed-zeros -fno-trapping-math -ffp-contract=fast
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long i = 0; i < (n); i++)
void kernel(float a[restrict 5000][4], float b[restrict 5000][4], float o[restrict 5000][4]) {
  FOR(i,5000) {
    float *p = a[i], *q = b[i];
    o[i][0] = p[0]*q[0] - p[1]*q[1] - p[2]*q[2] - p[3]*q[3];
    o[i][1] = p[0]*q[1] + p[1]*q[0] + p[2]*q[3] - p[3]*q[2];
    o[i][2] = p[0]*q[2] - p[1]*q[3] + p[2]*q[0] + p[3]*q[1];
    o[i][3] = p[0]*q[3] + p[1]*q[2] - p[2]*q[1] + p[3]*q[0];
  }
}
