//! Every kind of signature that the header can spell, called from gcc and clang on both
//! architectures.

use std::fmt::Write;
use std::process::Command;

use lanecraft::{Emit, Module, Target};

use crate::support::run;

const SCALARS: &str = "i1 i8 ui8 si16 ui16 i32 i64 i128 index f16 f32 f64 f128 f8E5M2 complex<f32>";
const VECTORS: &str = "1xi8 2xi8 4xi8 8xi8 2xi16 1xi32 1xf32 2xf32 4xf32 8xf32 16xf32 64xf32 1xi64 \
                       1xf64 4xf64 2x4xi32 2xf16 8xf16";
/// More than there are argument registers.
const COPIES: usize = 10;

const PROLOGUE: &str = r#"
#include <stdio.h>
#include <string.h>
#include "all.h"
#define EXPECT(holds) if (!(holds)) printf("%s: %s\n", name, #holds)
#define SAME(x, y) !memcmp(&(x), &(y), bytes)
#define TEST(n, type, ...) do { \
  const char *name = type; \
  static struct { lanecraft_results_of_several##n all; char after[512]; } out; \
  __typeof__(out.all.result1) x, other, got, kept; \
  size_t bytes = strcmp(name, "f80") ? sizeof x : 10; \
  memset(&x, sizeof x == 1 ? 1 : 0xb5, sizeof x), memset(&other, 0, sizeof other); \
  struct { void *allocated, *data; int64_t offset; } cell = {&kept, &kept, 0}; \
  got = _mlir_ciface_last##n(7, __VA_ARGS__, x); \
  EXPECT(SAME(got, x)); \
  EXPECT(_mlir_ciface_keep##n(x, (void *)&cell, 2.5) == 2.5 && SAME(kept, x)); \
  _mlir_ciface_several##n(&out.all, x, -3); \
  EXPECT(out.all.result0 == -3 && out.all.result2 == -3); \
  EXPECT(SAME(out.all.result1, x) && SAME(out.all.result3, x)); \
  EXPECT(!out.after[0] && !memcmp(out.after, out.after + 1, 511)); \
} while (0)
// Clang calls this to move a bf16, and the libgcc of GCC 12 lacks it.
_Float16 __truncsfbf2(float x) { _Float16 y; memcpy(&y, (char *)&x + 2, 2); return y; }
int main(void) {
"#;

fn functions(n: usize, ty: &str) -> String {
    let copies: Vec<_> = (0..COPIES).map(|at| format!("%x{at}: {ty}")).collect();
    format!(
        "func.func @last{n}(%pad: i32, {}, %x: {ty}) -> {ty} {{ return %x : {ty} }}
         func.func @keep{n}(%x: {ty}, %to: memref<{ty}>, %y: f64) -> f64 {{
           memref.store %x, %to[] : memref<{ty}>
           return %y : f64
         }}
         func.func @several{n}(%x: {ty}, %y: i8) -> (i8, {ty}, i8, {ty}) {{
           return %y, %x, %y, %x : i8, {ty}, i8, {ty}
         }}\n",
        copies.join(", ")
    )
}

/// Builds the calls of functions of all the usual types and `more` with `compiler`, and runs them.
fn all_agree(cpu: &str, compiler: &str, more: &str) {
    let vectors = VECTORS.split_whitespace().map(|shape| format!("vector<{shape}>"));
    let types = SCALARS.split(' ').chain(more.split_whitespace()).map(String::from).chain(vectors);
    let (mut payload, mut program) = (String::new(), PROLOGUE.to_owned());
    for (n, ty) in types.enumerate() {
        payload += &functions(n, &ty);
        writeln!(program, "TEST({n}, \"{ty}\", {});", ["other"; COPIES].join(", ")).unwrap();
    }
    let (target, folder) =
        (Target::new(None, Some(cpu), None).unwrap(), tempfile::tempdir().unwrap());
    let launcher = match target.is_host_arch() {
        true => "env".to_owned(),
        false => format!("qemu-{0} -L /usr/{0}-linux-gnu", target.arch.name()),
    };
    let module = Module::parse(&payload).unwrap().with_target(target);
    for (name, what) in [("all.h", Emit::Header), ("all.o", Emit::Obj)] {
        std::fs::write(folder.path().join(name), module.emit(what).unwrap()).unwrap();
    }
    let line = format!("{compiler} -Wall -Werror -Wno-psabi -I. all.o -xc - && {launcher} ./a.out");
    let ran = run(Command::new("sh").args(["-c", &line]).current_dir(&folder), &(program + "}"));
    assert_eq!(ran.succeeds(), "", "{compiler}");
}

#[test]
fn on_x86() {
    all_agree("x86-64-v2", "x86_64-linux-gnu-gcc", "f80");
    all_agree("x86-64-v2", "clang-22 --target=x86_64-linux-gnu", "f80 bf16");
}

#[test]
fn on_aarch64() {
    all_agree("generic", "aarch64-linux-gnu-gcc", "bf16");
    all_agree("generic-sve", "clang-22 --target=aarch64-linux-gnu", "bf16");
}
