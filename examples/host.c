// Schedules, compiles and calls a kernel through the C API. From the project's root:
//
//     cargo build --release
//     cc examples/host.c -Iinclude -Ltarget/release -llanecraft -Wl,-rpath,target/release -o host
//     ./host

#include <stdio.h>
#include <stdlib.h>

#include "lanecraft.h"

static void require(bool succeeded) {
  if (!succeeded) {
    fprintf(stderr, "%s\n", lanecraft_last_error());
    exit(1);
  }
}

int main(void) {
  LanecraftModule *module = lanecraft_module_load("examples/payloads/axpy.mlir");
  require(module);
  LanecraftScript *script = lanecraft_script_load("examples/scripts/axpy.rhai");
  require(script);
  require(lanecraft_script_define(script, "lanes", "8"));
  require(lanecraft_module_run(module, script));
  LanecraftKernel *axpy = lanecraft_compile(module, "axpy");
  require(axpy);
  lanecraft_script_free(script);
  lanecraft_module_free(module);

  float a = 2, x[] = {1, 2, 3}, y[] = {10, 20, 30};
  int64_t length = 3;
  LanecraftTensor arguments[] = {
      {LANECRAFT_ELEMENT_F32, 0, NULL, &a, false},
      {LANECRAFT_ELEMENT_F32, 1, &length, x, false},
      {LANECRAFT_ELEMENT_F32, 1, &length, y, true},
  };
  LanecraftResults *results = lanecraft_call(axpy, arguments, 3);
  require(results);
  const float *sum = (const float *)lanecraft_results_get(results, 0)->data;
  printf("%g %g %g%s\n", sum[0], sum[1], sum[2], sum == y ? ", in place" : "");
  lanecraft_results_free(results);

  // Checked once, for many runs.
  LanecraftCall *again = lanecraft_bind(axpy, arguments, 3);
  require(again);
  for (x[0] = 0; x[0] < 3; x[0]++) require(lanecraft_call_run(again));
  printf("%g %g %g\n", y[0], y[1], y[2]);
  lanecraft_call_free(again);

  // Bad calls are errors, and never reach native code.
  arguments[1].data = y;
  require(!lanecraft_call(axpy, arguments, 3));
  puts(lanecraft_last_error());

  lanecraft_kernel_free(axpy);
  return 0;
}
