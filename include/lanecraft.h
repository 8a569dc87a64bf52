// lanecraft's C API. Made from src/capi by cbindgen; `LANECRAFT_BLESS=1 cargo test header` renews it.
//
// A function that fails returns false or null, and lanecraft_last_error() says why.
// Strings are UTF-8 and end in a NUL. Any pointer may be null, which is an error unless a comment
// gives it a meaning; one that is not null must be valid, and not yet freed.

#ifndef LANECRAFT_H
#define LANECRAFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The values of `LanecraftTensor.element`.
enum LanecraftElement
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LANECRAFT_ELEMENT_F32,
  LANECRAFT_ELEMENT_F64,
  LANECRAFT_ELEMENT_F16,
  LANECRAFT_ELEMENT_BF16,
  // One byte, 0 or 1.
  LANECRAFT_ELEMENT_I1,
  LANECRAFT_ELEMENT_I8,
  LANECRAFT_ELEMENT_I16,
  LANECRAFT_ELEMENT_I32,
  LANECRAFT_ELEMENT_I64,
  // 64 bits.
  LANECRAFT_ELEMENT_INDEX,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum LanecraftElement LanecraftElement;
#else
typedef uint32_t LanecraftElement;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A kernel with arguments that have been checked.
typedef struct LanecraftCall LanecraftCall;

// A function that can be called, from any number of threads at once.
typedef struct LanecraftKernel LanecraftKernel;

// A verified MLIR module. Use it on the thread that made it.
typedef struct LanecraftModule LanecraftModule;

// The results of one call.
typedef struct LanecraftResults LanecraftResults;

// A script with its settings. Use it on the thread that made it.
typedef struct LanecraftScript LanecraftScript;

// Receives bytes that stay valid until it returns. They do not end in a NUL.
typedef void (*LanecraftWriter)(void *user, const char *bytes, size_t length);

// Dense row-major data. A number has rank 0.
typedef struct LanecraftTensor {
  // A `LanecraftElement`.
  uint32_t element;
  size_t rank;
  const int64_t *shape;
  void *data;
  // Whether the kernel may write it. A destination (`outs`) should be writable.
  bool writable;
} LanecraftTensor;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The message of this thread's last failure, with its source lines. It is valid until the next.
const char *lanecraft_last_error(void);

// Parses and verifies MLIR text. `name` is what messages call it, and may be null.
struct LanecraftModule *lanecraft_module_parse(const char *mlir, const char *name);

// Parses and verifies a file.
struct LanecraftModule *lanecraft_module_load(const char *path);

// Schedules and compiles for this machine from now on. Null and 0 stand for the host's values.
bool lanecraft_module_set_target(struct LanecraftModule *module,
                                 const char *triple,
                                 const char *cpu,
                                 uint32_t vscale);

// Applies a script.
bool lanecraft_module_run(struct LanecraftModule *module, const struct LanecraftScript *script);

// Gives `write` the module in a form that `--emit` names, such as "mlir", "asm" or "so".
bool lanecraft_module_emit(const struct LanecraftModule *module,
                           const char *form,
                           LanecraftWriter write,
                           void *user);

// Frees a module. Kernels made from it stay usable.
void lanecraft_module_free(struct LanecraftModule *module);

// A Rhai script from its text.
struct LanecraftScript *lanecraft_script_new(const char *rhai);

// A `.rhai` or `.mlir` file, or a script of the built-in library such as "auto".
struct LanecraftScript *lanecraft_script_load(const char *path);

// Sets a knob, as `-D name=value` does.
bool lanecraft_script_define(struct LanecraftScript *script, const char *name, const char *value);

// Bounds the script's steps and call depth; 0 stands for the default. It may read only the files
// under `directory`, or none if that is null.
bool lanecraft_script_limit(struct LanecraftScript *script,
                            uint64_t steps,
                            size_t depth,
                            const char *directory);

// Gives `write` each line that the script prints. `user` must stay valid while the script is used.
bool lanecraft_script_on_print(struct LanecraftScript *script, LanecraftWriter write, void *user);

// Frees a script.
void lanecraft_script_free(struct LanecraftScript *script);

// Makes constants of the parameters of `function` at `count` `positions`, from 0. They leave its
// signature. The `values` are copied.
bool lanecraft_module_freeze(struct LanecraftModule *module,
                             const char *function,
                             const size_t *positions,
                             const struct LanecraftTensor *values,
                             size_t count);

// The same for each parameter of a public function that a `.npz` or `.safetensors` file names.
bool lanecraft_module_freeze_from(struct LanecraftModule *module, const char *path);

// Compiles the function `name` to native code that checks its sizes, and its accesses unless
// those follow from the sizes.
struct LanecraftKernel *lanecraft_compile(const struct LanecraftModule *module, const char *name);

// The same, but single accesses are never checked: each call must stay inside its buffers.
struct LanecraftKernel *lanecraft_compile_unchecked(const struct LanecraftModule *module,
                                                    const char *name);

// The function `name` on the reference interpreter.
struct LanecraftKernel *lanecraft_interpret(const struct LanecraftModule *module, const char *name);

// Calls a kernel, after checking the number, types, sizes and overlap of the arguments.
struct LanecraftResults *lanecraft_call(const struct LanecraftKernel *kernel,
                                        const struct LanecraftTensor *arguments,
                                        size_t count);

// Makes the checks of `lanecraft_call` once, for any number of runs on the same buffers. Those and
// the kernel must outlive the call. Numbers are read now.
struct LanecraftCall *lanecraft_bind(const struct LanecraftKernel *kernel,
                                     const struct LanecraftTensor *arguments,
                                     size_t count);

// Runs the kernel on what the buffers hold now. Each result must go to a writable destination.
bool lanecraft_call_run(struct LanecraftCall *call);

// Frees a call.
void lanecraft_call_free(struct LanecraftCall *call);

// The number of results.
size_t lanecraft_results_count(const struct LanecraftResults *results);

// One result, valid until the results are freed. If it was computed in a writable argument, it
// has that argument's pointers.
const struct LanecraftTensor *lanecraft_results_get(const struct LanecraftResults *results,
                                                    size_t position);

// Frees results.
void lanecraft_results_free(struct LanecraftResults *results);

// Frees a kernel and its code.
void lanecraft_kernel_free(struct LanecraftKernel *kernel);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LANECRAFT_H */
