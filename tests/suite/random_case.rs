//! Runs random programs before and after a script, on both engines.

use fastrand::Rng;
use lanecraft::{Array, Datum, Emit, Kernel, Module, Script, Target, Type};

use crate::support::{mlir_opt, seeds};

pub struct Case {
    /// A module with a function `@f` of tensors or memrefs.
    pub payload: String,
    /// The module whose `@f` the transformed one has to agree with.
    pub reference: String,
    pub script: String,
    /// The shape of each argument.
    pub shapes: Vec<Vec<usize>>,
}

pub fn check_many(cases: u64, draw: impl Fn(&mut Rng) -> Case) {
    let mut printed = vec![];
    for seed in seeds(cases) {
        let rng = &mut Rng::with_seed(seed);
        let case = draw(rng);
        let outcome =
            std::panic::catch_unwind(|| check(&case, seed).map_err(|fault| fault.to_string()));
        match outcome.unwrap_or_else(|_| Err("it panicked".into())) {
            Ok(text) => printed.push(format!("// seed {seed}\n{text}")),
            Err(fault) => {
                panic!("seed {seed}, {:?}\n{}\n{}\n{fault}", case.shapes, case.payload, case.script)
            }
        }
    }
    // MLIR 22 has no `extract_map`, and takes a mask around one op only.
    printed.retain(|text| !text.contains("_map %") && !text.contains("vector.yield"));
    mlir_opt(&printed.join("// -----\n")).unwrap();
}

/// Gives the transformed IR.
fn check(case: &Case, seed: u64) -> Result<String, Box<dyn std::error::Error>> {
    let mut target = Target::host();
    target.vscale = 1 + (seed % 2) as u32;
    let expected = outcome(&Module::parse(&case.reference)?.interpret("f")?, case, seed)?;
    let module = Module::parse(&case.payload)?.with_target(target);
    module.run(&Script::new(&case.script))?;
    let text = String::from_utf8(module.emit(Emit::Mlir)?)?;

    let mut engines = vec![("the interpreter", module.interpret("f")?)];
    if cfg!(feature = "llvm") {
        // SAFETY: the reference stayed inside its buffers. If this does not, a guard page ends the test.
        engines.push(("native code", unsafe { module.compile_unchecked("f") }?));
    }
    for (engine, kernel) in engines {
        let found = outcome(&kernel, case, seed)?;
        if found != expected {
            return Err(format!("{text}{engine} gives\n{found:?}, not\n{expected:?}").into());
        }
    }
    Ok(text)
}

/// The numbers in the results of a call, and in its arguments after it.
fn outcome(kernel: &Kernel, case: &Case, seed: u64) -> lanecraft::Result<Vec<Vec<u128>>> {
    let rng = &mut Rng::with_seed(seed);
    let mut arguments = vec![];
    for (ty, shape) in kernel.inputs().iter().zip(&case.shapes) {
        let shape: Vec<i64> = shape.iter().map(|&size| size as i64).collect();
        let mut array = Array::zeroed(&shape, ty.element())?;
        (0..array.scalar_count()).for_each(|at| array.set(at, small_number(rng, ty.element())));
        arguments.push(Datum::Array(array.guarded()?));
    }
    let results = kernel.run(&mut arguments)?;
    let numbers = |datum: &Datum| {
        datum.scalars().map(|bits| unsigned_zero(bits, datum.scalar_type())).collect()
    };
    Ok(results.iter().chain(&arguments).map(numbers).collect())
}

/// Small whole numbers add up exactly in any order.
fn small_number(rng: &mut Rng, ty: Type) -> u128 {
    let number = rng.i8(-4..=4);
    match ty {
        _ if ty == Type::F32 => f32::from(number).to_bits().into(),
        _ if ty == Type::F64 => f64::from(number).to_bits().into(),
        _ => number as u128 & ((1 << ty.bits().unwrap()) - 1),
    }
}

/// `maxnumf` and `minnumf` may give either zero.
fn unsigned_zero(bits: u128, ty: Type) -> u128 {
    if ty.is_float() && bits == 1 << (ty.bits().unwrap() - 1) { 0 } else { bits }
}
