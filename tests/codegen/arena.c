// Calls the library made from arena.mlir in the ways that its arenas must stand.
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST = 300000, THREADS = 4 };
typedef struct { float *allocated, *data; int64_t offset, size, stride; } Row;
typedef void Kernel(Row *, Row *);
static Kernel *sequential;
static float inputs[THREADS][MOST], outputs[THREADS][MOST];

static void check(Kernel *kernel, intptr_t thread, int64_t size) {
  float *x = inputs[thread], *out = outputs[thread];
  for (int64_t i = 0; i < size; i++) x[i] = i % 1000 + thread + size % 7;
  kernel(&(Row){x, x, 0, size, 1}, &(Row){out, out, 0, size, 1});
  for (int64_t i = 0; i < size; i++) assert(out[i] == 6 * x[i]);
}

static void *grow(void *thread) {
  for (int64_t size = 0; size <= MOST; size = 2 * size + 1) check(sequential, (intptr_t)thread, size);
  return NULL;
}

static long page_faults(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

static long mapped_bytes(void) {
  long pages;
  FILE *file = fopen("/proc/self/statm", "r");
  assert(fscanf(file, "%ld", &pages) == 1);
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE);
}

int main(void) {
  void *library = dlopen("./arena.so", RTLD_NOW);
  sequential = (Kernel *)dlsym(library, "_mlir_ciface_sequential");
  Kernel *parallel = (Kernel *)dlsym(library, "_mlir_ciface_parallel");
  int64_t (*recursive)(int64_t) = (int64_t (*)(int64_t))dlsym(library, "_mlir_ciface_recursive");

  check(sequential, 0, MOST);
  long before = page_faults();
  check(sequential, 0, MOST);
  assert(page_faults() - before <= 16);

  pthread_t threads[THREADS];
  for (intptr_t i = 1; i < THREADS; i++) pthread_create(&threads[i], NULL, grow, (void *)i);
  if (fork() == 0) _exit(grow(0) != NULL);
  int status;
  assert(wait(&status) > 0 && status == 0);
  for (intptr_t i = 1; i < THREADS; i++) pthread_join(threads[i], NULL);

  assert(recursive(300) == 300 * 301 / 2);
  // Either thread may be the one that runs the call, and has no pages yet.
  int warm_calls = 0;
  for (int call = 0; call < 8; call++) {
    before = page_faults();
    check(parallel, 0, MOST);
    warm_calls += page_faults() - before <= 16;
  }
  assert(warm_calls >= 4);

  before = mapped_bytes();
  dlclose(library);
  assert(before - mapped_bytes() >= 4 * MOST * (long)sizeof(float));
  puts("all hold");
}
