//! Native code: single ops, whole programs, the C interface and other CPUs.
#![cfg(feature = "llvm")]

mod arena;
mod boundaries;
mod elementwise;
mod failures;
mod hosts;
mod kernels;
mod library;
mod linking;
mod math;
mod optimizer;
mod programs;
mod signatures;

use lanecraft::codegen::{Jit, JitOptions};
use lanecraft::diagnostic::Result;
use lanecraft::ir::Module;
use lanecraft::runtime::{Datum, Output};
use lanecraft::target::Target;

use crate::support::parse;

fn jit(module: &Module, target: &Target, check_bounds: bool) -> Result<Jit> {
    Jit::new(module, target, &JitOptions { entry: None, check_bounds })
}

/// The results of the function `name`, and what it printed.
fn call(jit: &Jit, name: &str, arguments: &mut [Datum]) -> Result<(Vec<Datum>, String)> {
    let output = Output::capture();
    // SAFETY: the tests' programs stay in bounds, or are compiled with checks.
    let results = unsafe { jit.function(name)?.run(arguments, &output)? };
    Ok((results, output.take()))
}

/// The host, and those of `cpus` whose code it can run.
fn runnable(cpus: &[&str]) -> Vec<Target> {
    let named = cpus.iter().map(|&cpu| Target::new(None, Some(cpu), None).unwrap());
    std::iter::once(Target::host())
        .chain(named.filter(|it| it.require_runnable().is_ok()))
        .collect()
}

/// A function that applies `op`, written in generic form up to its types, to arrays of its
/// operands and results, `lanes` elements at a time.
fn mapping(
    name: &str,
    op: (&str, &str),
    inputs: &[&str],
    results: &[&str],
    lanes: usize,
) -> String {
    let list = |items: Vec<String>| items.join(", ");
    let shaped =
        |ty: &&str| if lanes == 1 { ty.to_string() } else { format!("vector<{lanes}x{ty}>") };
    let access = |index: usize, ty: &&str| match lanes {
        1 => ("memref", format!("%m{index}[%i] : memref<?x{ty}>")),
        _ => ("vector", format!("%m{index}[%i] : memref<?x{ty}>, {}", shaped(ty))),
    };
    let mut body = String::new();
    for (index, ty) in inputs.iter().enumerate() {
        let (dialect, place) = access(index, ty);
        body += &format!("%x{index} = {dialect}.load {place}\n");
    }
    body += &format!(
        "%y:{} = \"{}\"({}) {} : ({}) -> ({})\n",
        results.len(),
        op.0,
        list((0..inputs.len()).map(|index| format!("%x{index}")).collect()),
        op.1,
        list(inputs.iter().map(shaped).collect()),
        list(results.iter().map(shaped).collect()),
    );
    for (index, ty) in results.iter().enumerate() {
        let (dialect, place) = access(inputs.len() + index, ty);
        body += &format!("{dialect}.store %y#{index}, {place}\n");
    }
    let all = inputs.iter().chain(results).enumerate();
    format!(
        "func.func @{name}({}) {{
           %zero = arith.constant 0 : index
           %step = arith.constant {lanes} : index
           %count = memref.dim %m0, %zero : memref<?x{}>
           scf.for %i = %zero to %count step %step {{ {body} }}
           return
         }}\n",
        list(all.map(|(index, ty)| format!("%m{index}: memref<?x{ty}>")).collect()),
        inputs[0],
    )
}
