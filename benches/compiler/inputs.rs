//! Generated payloads, and the kernels of the race.

use std::fs;
use std::path::PathBuf;

use crate::measure::in_project;

const MATRIX: &str = "tensor<?x?xf32>";

/// Tiles and vectorizes each op of [`layers`].
pub const VECTORIZE_LAYERS: &str = r#"
payload.match_op("linalg.matmul").tile([4, 16, 4]).op.masked_vectorize([4, 16, 4]);
payload.match_op("linalg.generic").tile([4, 16]).op.masked_vectorize([4, 16]);
payload.lower_mask();
payload.canonicalize();
payload.cse();
"#;

/// The same, for `mlir-opt`.
pub const VECTORIZE_LAYERS_UPSTREAM: &str = r#"!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %product, %i:3 = transform.structured.tile_using_for %products tile_sizes [4, 16, 4]
        : (!op) -> (!op, !op, !op, !op)
    transform.structured.vectorize %product vector_sizes [4, 16, 4] : !op
    %sums = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %sum, %j:2 = transform.structured.tile_using_for %sums tile_sizes [4, 16]
        : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %sum vector_sizes [4, 16] : !op
    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.lower_masked_transfers
    } : !op
    transform.yield
  }
}"#;

/// Schedules the ops of [`pipeline`] or [`updates`] one by one.
pub const ONE_BY_ONE: &str = r#"
for op in payload.match_op("linalg.generic") {
    op.tile([1, 16]).op.masked_vectorize([1, 16]);
}
"#;

pub const AUTO: &str = "import \"auto\" as auto;\n";

pub const TIDY: &str = "payload.canonicalize();\npayload.cse();\n";

fn joined(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// One function in which `step(n)` makes `%v{n + 1}` from `%v{n}`, `%w` and the empty `%e`.
fn chain(count: usize, step: impl Fn(usize) -> String) -> String {
    format!(
        "!m = {MATRIX}
func.func @chain(%v0: !m, %w: !m, %rows: index, %columns: index) -> !m {{
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty(%rows, %columns) : !m
{}  return %v{count} : !m
}}",
        joined(count, step)
    )
}

pub fn elementwise_chain(count: usize) -> String {
    chain(count, |n| {
        format!("  %v{} = linalg.mul ins(%v{n}, %w : !m, !m) outs(%e : !m) -> !m\n", n + 1)
    })
}

pub fn network(layers: usize) -> String {
    chain(layers, |n| {
        format!(
            "  %z{n} = linalg.fill ins(%zero : f32) outs(%e : !m) -> !m
  %p{n} = linalg.matmul ins(%v{n}, %w : !m, !m) outs(%z{n} : !m) -> !m
  %v{} = linalg.tanh ins(%p{n} : !m) outs(%e : !m) -> !m\n",
            n + 1
        )
    })
}

/// `%out + %bias`, by rows. `ty` is a tensor or memref type of rank 2.
fn add_bias(out: &str, ty: &str) -> String {
    let row = ty.replacen("?x", "", 1);
    let result = if ty.starts_with("tensor") { format!(" -> {ty}") } else { String::new() };
    format!(
        r#"linalg.generic {{indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}} ins(%bias : {row}) outs({out} : {ty}) {{
  ^bb0(%term: f32, %old: f32):
    %sum = arith.addf %old, %term : f32
    linalg.yield %sum : f32
  }}{result}
"#
    )
}

/// Functions that each compute `a @ b + c + bias`, with dynamic shapes.
pub fn layers(count: usize) -> String {
    let sum = add_bias("%product", MATRIX);
    joined(count, |n| {
        format!(
            "func.func @layer{n}(%a: {MATRIX}, %b: {MATRIX}, %bias: tensor<?xf32>, %c: {MATRIX}) -> {MATRIX} {{
  %product = linalg.matmul ins(%a, %b : {MATRIX}, {MATRIX}) outs(%c : {MATRIX}) -> {MATRIX}
  %result = {sum}  return %result : {MATRIX}
}}
"
        )
    })
}

/// One function of linalg ops on tensors, each of which updates the result of the last.
pub fn pipeline(count: usize) -> String {
    let ops = joined(count, |n| format!("  %t{} = {}", n + 1, add_bias(&format!("%t{n}"), MATRIX)));
    format!(
        "func.func @pipeline(%bias: tensor<?xf32>, %t0: {MATRIX}) -> {MATRIX} {{
{ops}  return %t{count} : {MATRIX}
}}
"
    )
}

/// The same on one buffer.
pub fn updates(count: usize) -> String {
    let ops = add_bias("%out", "memref<?x?xf32>").repeat(count);
    format!(
        "func.func @updates(%bias: memref<?xf32> {{llvm.noalias}}, %out: memref<?x?xf32>) {{
{ops}  return
}}
"
    )
}

/// One block of about `count` scalar ops, of which some fold and some repeat.
pub fn straight_line(count: usize) -> String {
    let groups = count / 6;
    let ops = joined(groups, |n| {
        format!(
            "  %c{n} = arith.constant {} : i32
  %a{n} = arith.muli %v{n}, %x : i32
  %b{n} = arith.muli %v{n}, %x : i32
  %d{n} = arith.addi %a{n}, %c{n} : i32
  %e{n} = arith.maxsi %d{n}, %v{n} : i32
  %v{} = arith.xori %e{n}, %b{n} : i32
",
            n % 100,
            n + 1
        )
    });
    format!("func.func @long(%v0: i32, %x: i32) -> i32 {{\n{ops}  return %v{groups} : i32\n}}\n")
}

/// Loops within each other, each with an access and some invariant work.
pub fn nest(depth: usize) -> String {
    let heads = joined(depth, |n| {
        format!(
            "scf.for %i{n} = %zero to %n step %one {{
%old{n} = memref.load %buffer[%i{n}] : memref<?xf32>
%square{n} = arith.mulf %x, %x : f32
%new{n} = arith.addf %old{n}, %square{n} : f32
memref.store %new{n}, %buffer[%i{n}] : memref<?xf32>
"
        )
    });
    format!(
        "func.func @nest(%buffer: memref<?xf32>, %n: index, %x: f32) {{
%zero = arith.constant 0 : index
%one = arith.constant 1 : index
{heads}{}return
}}
",
        "}\n".repeat(depth)
    )
}

/// A constant whose text is `megabytes` of hexadecimal digits, and whose data is half that.
pub fn dense_constant(megabytes: usize) -> String {
    let mut data = vec![0; megabytes * 500_000];
    fastrand::Rng::with_seed(1).fill(&mut data);
    let ty = format!("tensor<{}xi32>", data.len() / 4);
    format!(
        "func.func @weights() -> {ty} {{
  %weights = arith.constant dense<\"0x{}\"> : {ty}
  return %weights : {ty}
}}
",
        faster_hex::hex_string_upper(&data)
    )
}

/// A `@main` that goes `trips` times round a loop of three ops.
pub fn counting(trips: usize) -> String {
    format!(
        "func.func @main() -> i64 {{
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %end = arith.constant {trips} : i64
  %total = scf.for %i = %zero to %end step %one iter_args(%sum = %zero) -> i64 : i64 {{
    %square = arith.muli %i, %i : i64
    %next = arith.xori %sum, %square : i64
    scf.yield %next : i64
  }}
  return %total : i64
}}
"
    )
}

/// A kernel of the race.
pub struct Kernel(pub String);

impl Kernel {
    pub fn all() -> Vec<Self> {
        let folders = fs::read_dir(in_project("benches/race/kernels")).expect("there is a race");
        let mut names: Vec<_> =
            folders.flatten().map(|it| it.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        names.into_iter().map(Self).collect()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        in_project(format!("benches/race/kernels/{}/{name}", self.0))
    }

    pub fn payload(&self) -> PathBuf {
        self.file("payload.mlir")
    }

    pub fn script(&self) -> PathBuf {
        in_project(format!("scripts/kernels/{}.rhai", self.0))
    }
}
