// A host that loads liblanecraft.so with its symbols kept local, as Python, Java and Lua do, and that
// links neither libm nor libgcc_s. It compiles and calls, unloads, and does so again in a child.
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lanecraft.h"

#define CALL(name, ...) ((typeof(lanecraft_##name) *)dlsym(library, "lanecraft_" #name))(__VA_ARGS__)
#define ROW "memref<?xf32>"
// `cbrt` is libm's, and the sum of two `f128` is libgcc's.
#define FUNCTION(name) \
  "func.func @" name "(%y: " ROW ") {" \
  "  linalg.map outs(%y : " ROW ") (%x: f32) {" \
  "    %one = arith.constant 1.0 : f128" \
  "    %root = math.cbrt %x : f32" \
  "    %wide = arith.extf %root : f32 to f128" \
  "    %sum = arith.addf %wide, %one : f128" \
  "    %narrow = arith.truncf %sum : f128 to f32" \
  "    linalg.yield %narrow : f32" \
  "  }" \
  "  return" \
  "}"

static void job(const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void *module = CALL(module_parse, FUNCTION("f") FUNCTION("g"), NULL);
  CALL(module_run, module, CALL(script_new, "payload.match_op(\"linalg.map\").tile_parallel([4096]);"));
  void *kernel = CALL(compile, module, "f");
  if (!kernel) fputs(CALL(last_error), stderr);
  int64_t size = 1 << 18;
  float *data = calloc(size, sizeof *data);
  LanecraftTensor y = {LANECRAFT_ELEMENT_F32, 1, &size, data, true};
  assert(CALL(call, kernel, &y, 1) && data[0] == 1 && data[size - 1] == 1);
  CALL(kernel_free, kernel);
  dlclose(library);
}

int main(int count, char **words) {
  job(words[1]);
  if (fork() == 0) alarm(120), job(words[1]), _exit(0);
  int status;
  assert(wait(&status) > 0 && status == 0);
  puts("all hold");
}
