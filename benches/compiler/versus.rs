//! The `lanecraft` command beside MLIR's tools, on the same jobs.

use std::path::Path;
use std::process::Command;

use crate::inputs::{self, Kernel};
use crate::measure::{Time, command, file, in_project, lanecraft, llvm, processes, scratch, table};

fn row(job: &str, ours: Command, theirs: Vec<Command>) {
    let [ours, theirs] = processes([vec![ours], theirs]);
    println!("| {job} | {ours} | {theirs} | {} |", theirs.over(ours));
}

fn mlir_opt(payload: &Path, flags: &[&str]) -> Command {
    let mut command = command!(llvm("mlir-opt"), payload, "--verify-each=false");
    command.args(flags);
    command
}

fn transform(payload: &Path, libraries: &[&Path]) -> Command {
    let paths: Vec<_> = libraries.iter().map(|path| path.display().to_string()).collect();
    let preload =
        format!("--transform-preload-library=transform-library-paths={}", paths.join(","));
    mlir_opt(payload, &[&preload, "--transform-interpreter=disable-expensive-checks"])
}

/// MLIR's way from `kernel` and its tuned schedule to a shared library, as the race takes it.
pub fn tuned_library(kernel: &Kernel) -> Vec<Command> {
    let [lowered, ir, optimized, object, library] =
        ["mlirbc", "ll", "bc", "o", "so"].map(|extension| scratch(format!("tuned.{extension}")));
    let lowering = in_project("benches/race/harness/lowering.mlir");
    let mut lower = transform(&kernel.payload(), &[&kernel.file("tuned.mlir"), &lowering]);
    lower.args(["--mlir-disable-threading", "--emit-bytecode", "-o"]).arg(&lowered);
    let triple = format!("-mtriple={}-linux-gnu", std::env::consts::ARCH);
    let native = |tool| command!(llvm(tool), "-O3", "-mcpu=native", triple);
    let (mut optimize, mut select) = (native("opt"), native("llc"));
    optimize.arg(&ir).arg("-o").arg(&optimized);
    select.args(["--fp-contract=fast", "--relocation-model=pic", "--filetype=obj"]);
    select.arg(&optimized).arg("-o").arg(&object);
    let translate = command!(llvm("mlir-translate"), "--mlir-to-llvmir", lowered, "-o", ir);
    vec![lower, translate, optimize, select, command!("ld", "-shared", object, "-o", library)]
}

pub fn mlir() {
    table("Job | lanecraft | MLIR 22 | Wall | CPU | Memory");
    let format = |job: &str, payload: &Path| {
        row(job, command!(lanecraft(), "fmt", payload), vec![mlir_opt(payload, &[])]);
    };
    format("Start-up: an empty module", &file("empty.mlir", ""));

    let layers = file("layers.mlir", inputs::layers(1000));
    let script = file("layers.rhai", inputs::VECTORIZE_LAYERS);
    let schedule = file("layers.schedule.mlir", inputs::VECTORIZE_LAYERS_UPSTREAM);
    let mut theirs = transform(&layers, &[&schedule]);
    theirs.args(["--canonicalize", "--cse"]);
    let job = "1,000 functions: tile, vectorize, lower masks, canonicalize, CSE, print";
    row(job, command!(lanecraft(), "run", script, layers), vec![theirs]);

    let vectorized = scratch("vectorized.mlir");
    let made = command!(lanecraft(), "run", script, layers, "-o", vectorized).status();
    assert!(made.is_ok_and(|status| status.success()));
    let long = file("long.mlir", inputs::straight_line(150_000));
    for (what, payload) in [("that output", &vectorized), ("one function", &long)] {
        let megabytes = payload.metadata().expect("it was just written").len() as f64 / 1e6;
        format(&format!("Parse, verify and print {what} ({megabytes:.1} MB)"), payload);
    }
    format("The same, a constant of 100 MB", &file("dense.mlir", inputs::dense_constant(100)));

    let tidy = command!(lanecraft(), "run", file("tidy.rhai", inputs::TIDY), long);
    let theirs = mlir_opt(&long, &["--canonicalize", "--cse"]);
    row("Canonicalize and CSE that one function", tidy, vec![theirs]);

    let script = file("bufferize.rhai", "payload.bufferize();");
    let theirs = mlir_opt(&vectorized, &["--one-shot-bufferize=bufferize-function-boundaries"]);
    row("Bufferize the 1,000", command!(lanecraft(), "run", script, vectorized), vec![theirs]);

    for kernel in ["bias_relu", "matmul"].map(|name| Kernel(name.into())) {
        let (script, payload, library) = (kernel.script(), kernel.payload(), scratch("ours.so"));
        let ours = command!(lanecraft(), "run", script, payload, "--emit=so", "-o", library);
        row(&format!("`{}` to a shared library", kernel.0), ours, tuned_library(&kernel));
    }

    let (counting, lowered) =
        (file("count.mlir", inputs::counting(1_000_000)), scratch("llvm.mlir"));
    for engine in ["jit", "interpreter"] {
        let mut lower = mlir_opt(&counting, &["--convert-scf-to-cf", "--convert-to-llvm", "-o"]);
        lower.arg(&lowered);
        let run = command!(llvm("mlir-runner"), lowered, "--entry-point-result=i64");
        let ours = command!(lanecraft(), "exec", counting, "--engine", engine);
        row(&format!("Run a million trips, `--engine {engine}`"), ours, vec![lower, run]);
    }
}

/// What `--check` costs on each kernel.
pub fn checks() {
    table("Kernel | `run --check` | CPU");
    for kernel in Kernel::all() {
        let check = command!(lanecraft(), "run", kernel.script(), kernel.payload(), "--check");
        let [cost] = processes([vec![check]]);
        println!("| {} | {cost} | {} |", kernel.0, Time(cost.cpu));
    }
}

/// Fails unless the output is the same on any number of threads.
pub fn threads() {
    table("`--emit` | Bytes, the same on 1, 2, 3 and 16 threads");
    let payload = file("threads.mlir", inputs::layers(60));
    let script = file("layers.rhai", inputs::VECTORIZE_LAYERS);
    for form in ["mlir", "lowered", "so"] {
        let [first, others @ ..] = ["1", "2", "3", "16"].map(|threads| {
            let mut run = command!(lanecraft(), "run", script, payload, "--emit", form);
            let output = run.env("RAYON_NUM_THREADS", threads).output().expect("it starts");
            assert!(output.status.success(), "{run:?} failed");
            output.stdout
        });
        assert!(others.iter().all(|other| *other == first), "`--emit {form}` differs");
        println!("| {form} | {} |", first.len());
    }
}
