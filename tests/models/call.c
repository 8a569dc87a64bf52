/* call INPUT RANK: calls a model, and prints each element of its f32 result of that rank.
 * For each argument, INPUT holds its rank, byte count and sizes as 64-bit numbers, then its data. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 7 };

/* A memref of any rank: `shape` holds the sizes and then the strides. */
typedef struct {
    void *allocated, *data;
    int64_t offset, shape[2 * MOST];
} Memref;

/* A model ignores the registers of the arguments that it lacks. */
void _mlir_ciface_main(Memref *, Memref *, Memref *, Memref *, Memref *, Memref *, Memref *, Memref *);

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    Memref result, in[MOST] = {0};
    FILE *file = fopen(argv[1], "rb");
    int64_t head[2], count = 1;
    for (Memref *it = in; fread(head, sizeof head, 1, file); it++) {
        int64_t rank = head[0], stride = 1;
        it->allocated = it->data = malloc(head[1]);
        if (!fread(it->shape, 8, rank, file) || !fread(it->data, head[1], 1, file)) return 1;
        for (int dim = rank - 1; dim >= 0; stride *= it->shape[dim--]) it->shape[rank + dim] = stride;
    }
    _mlir_ciface_main(&result, in, in + 1, in + 2, in + 3, in + 4, in + 5, in + 6);
    for (int dim = 0; dim < atoi(argv[2]); dim++) count *= result.shape[dim];
    for (int64_t at = 0; at < count; at++) printf("%.9g\n", ((float *)result.data)[result.offset + at]);
}
