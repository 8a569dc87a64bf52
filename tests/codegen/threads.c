// Calls a threaded library as hosts do, on a mock of the machine: its clock, its CPUs and its
// control groups, which are the files under the current folder.
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CPUS = 8, MOST = 5000, MS = 1000000, SECOND = 1000 * MS };
static void *library;
static atomic_int visits[MOST];
static int64_t now = 1, stall;
static unsigned team;

void visit(int64_t i) { visits[i]++; }
int omp_get_num_procs(void) { return CPUS; }
int omp_get_max_threads(void) { return CPUS; }

int clock_gettime(clockid_t clock, struct timespec *time) {
  *time = (struct timespec){now / SECOND, now % SECOND};
  return 0;
}

FILE *fopen(const char *path, const char *mode) {
  int file = open(path + 1, O_RDONLY);
  return file < 0 ? NULL : fdopen(file, "r");
}

void GOMP_parallel(void *member, void *job, unsigned threads, unsigned flags) {
  ((typeof(GOMP_parallel) *)dlsym(library, "GOMP_parallel"))(member, job, team = threads, flags);
  now += stall;
}

// Runs a loop of `count` iterations after so long, and gives the size of its team.
static unsigned run(int64_t count, int64_t delay) {
  memset(visits, 0, sizeof visits);
  now += delay, team = 1;
  ((void (*)(int64_t))dlsym(library, "_mlir_ciface_each"))(count);
  for (int i = 0; i < MOST; i++) assert(visits[i] == (i < count));
  return team;
}

static double sum(void) { return ((double (*)(int64_t))dlsym(library, "_mlir_ciface_sum"))(1000000); }
static void load(void) { assert(library = dlopen("./threads.so", RTLD_NOW)); }
static void shell(const char *line) { assert(system(line) == 0); }

// Runs in this process, its child, and so on for `generations`.
static void *breed(void *generations) {
  load();
  assert(run(MOST, 0) == CPUS);
  dlclose(library);
  if (!generations) return NULL;
  if (fork() == 0) alarm(60), _exit(breed((char *)generations - 1) != NULL);
  int status;
  assert(wait(&status) > 0 && status == 0);
  return NULL;
}

int main(void) {
  pthread_t thread;
  breed((void *)2);
  pthread_create(&thread, NULL, breed, (void *)1);
  pthread_join(thread, NULL);

  load();
  assert(run(0, 0) == 1 && run(9, 0) == 1);
  for (int count = 401; count < MOST; count += 777) assert(run(count, 0) == CPUS);
  double by_all = sum();

  // One stall costs little, and more of them cost longer pauses.
  stall = 4 * MS;
  assert(run(MOST, 0) == 8 && run(MOST, 0) == 4 && run(MOST, 0) == 2 && run(MOST, 50 * MS) == 1);
  assert(sum() == by_all);
  stall = 0;
  assert(run(MOST, 100 * MS) == CPUS);

  shell("mkdir -p proc/self sys/fs/cgroup/pod/job sys/fs/cgroup/cpu");
  shell("echo 0::/pod/job > proc/self/cgroup; echo max 100000 > sys/fs/cgroup/pod/job/cpu.max");
  assert(run(MOST, SECOND) == CPUS);
  shell("echo 350000 100000 > sys/fs/cgroup/pod/cpu.max");
  assert(run(MOST, SECOND) == 3 && sum() == by_all);
  shell("echo 5000 10000 > sys/fs/cgroup/cpu.max");
  assert(run(MOST, SECOND) == 1);
  shell("printf '3:cpuset:/\n2:cpu,cpuacct:/docker/unseen\n' > proc/self/cgroup");
  shell("cd sys/fs/cgroup/cpu; echo -1 > cpu.cfs_quota_us; echo 50000 > cpu.cfs_period_us");
  assert(run(MOST, SECOND) == CPUS);
  shell("echo 100000 > sys/fs/cgroup/cpu/cpu.cfs_quota_us");
  assert(run(MOST, SECOND) == 2);
  puts("all hold");
}
