//! Faults planted in kernels, as written and after `auto`, which `--check` must reject.
//!
//! A change counts as a fault if a plain run on random data crashes, or has an element that is off
//! by half its type's digits, measured against the largest element. `LANECRAFT_CASES=500` gives the
//! figure in the manual.

use std::collections::HashMap;

use fastrand::Rng;
use lanecraft::check::{Checker, Options};
use lanecraft::dialects::scalar::float;
use lanecraft::dialects::{arith, math, verify};
use lanecraft::ir::{self, Builder, Ir, Op, OpDef, Type, Value};
use lanecraft::syntax::{self, Form};
use lanecraft::{Module, Script};

use super::run::AUTO;
use crate::generate::pick;
use crate::support::{parse, project, seeds};

/// Each type, with its negative infinity.
const TYPES: [(&str, &str); 4] =
    [("f64", "0xFFF0000000000000"), ("f32", "0xFF800000"), ("f16", "0xFC00"), ("bf16", "0xFF80")];

/// Each kernel of the race, with shapes for its arguments.
const KERNELS: &[(&str, &str)] = &[
    ("affine_sums", "9x70 9 9"),
    ("bias_relu", "9x70 70 9x70"),
    ("blur3x3", "11x72 9x70"),
    ("gelu", "9x70 9x70"),
    ("layernorm", "9x70 70 70 9x70"),
    ("matmul", "13x37 37x70 13x70"),
    ("matvec", "19x70 70 19"),
    ("row_sum", "19x70 19"),
    ("softmax", "9x70 9x70"),
];

/// Static, and too large for the interpreter.
const LARGE: [&str; 2] = [
    "func.func @kernel(%a: tensor<200x300xf32>, %b: tensor<300x200xf32>, %c: tensor<200x200xf32>) -> tensor<200x200xf32> {
      %r = linalg.matmul ins(%a, %b : tensor<200x300xf32>, tensor<300x200xf32>) outs(%c : tensor<200x200xf32>) -> tensor<200x200xf32>
      return %r : tensor<200x200xf32>
    }",
    "func.func @kernel(%x: tensor<4000x300xf32>, %y: tensor<4000x300xf32>) -> tensor<4000x300xf32> {
      %r = linalg.softmax dimension(1) ins(%x : tensor<4000x300xf32>) outs(%y : tensor<4000x300xf32>) -> tensor<4000x300xf32>
      return %r : tensor<4000x300xf32>
    }",
];

const LOOKALIKES: &[(&OpDef, &OpDef)] = &[
    (&arith::ADDF, &arith::SUBF),
    (&arith::SUBF, &arith::ADDF),
    (&arith::MULF, &arith::ADDF),
    (&arith::DIVF, &arith::MULF),
    (&arith::MAXIMUMF, &arith::MINIMUMF),
    (&arith::MAXNUMF, &arith::MINNUMF),
    (&math::EXP, &math::EXP2),
    (&math::TANH, &math::ERF),
    (&math::RSQRT, &math::SQRT),
];

/// A way to spoil an op. `None` if it does not apply.
type Fault = fn(&mut Ir, Op, &mut Rng) -> Option<()>;

const FAULTS: &[(&str, Fault)] = &[
    ("8% off", |ir, op, _| spoil(ir, op, |b, x| with(b, &arith::MULF, x, 1.08))),
    ("half the digits", |ir, op, _| {
        spoil(ir, op, |b, x| with(b, &arith::MULF, x, 1.0 + 2.0 * half_digits(b.ty(x))))
    }),
    ("zero", |ir, op, _| spoil(ir, op, |b, x| arith::zero(b, b.ty(x)))),
    ("a bias", |ir, op, _| spoil(ir, op, |b, x| with(b, &arith::ADDF, x, 0.25))),
    ("a lost sign", |ir, op, _| spoil(ir, op, |b, x| b.value(&math::ABSF, &[x]))),
    ("a clamp", |ir, op, _| spoil(ir, op, |b, x| with(b, &arith::MINIMUMF, x, 0.75))),
    ("a narrower type", |ir, op, _| {
        spoil(ir, op, |b, x| {
            let narrow = arith::cast(b, x, b.ty(x).with_element(Type::BF16), true);
            arith::cast(b, narrow, b.ty(x), true)
        })
    }),
    ("another op", |ir, op, _| {
        let (_, other) = LOOKALIKES.iter().find(|pair| pair.0 == ir.def(op))?;
        let operands = ir.operands(op).to_vec();
        spoil(ir, op, |b, _| b.value(other, &operands))
    }),
    ("a skipped op", |ir, op, rng| {
        let operand = *rng.choice(ir.operands(op))?;
        spoil(ir, op, |_, _| operand)
    }),
    ("swapped operands", |ir, op, _| {
        let &[x, y] = ir.operands(op) else { return None };
        ir.set_operands(op, &[y, x]);
        Some(())
    }),
    ("an index off by one", |ir, op, rng| {
        let mut operands = ir.operands(op).to_vec();
        let indices = operands.iter_mut().filter(|it| ir.ty(**it) == Type::INDEX);
        let index = rng.choice(indices.collect::<Vec<_>>())?;
        // A step of 0 would never end.
        let by = if ir.name(op) == "scf.for" { 1 } else { pick(rng, &[-1, 1]) };
        let b = &mut ir.before(op);
        let by = arith::index(b, by);
        *index = b.value(&arith::ADDI, &[*index, by]);
        ir.set_operands(op, &operands);
        Some(())
    }),
];

fn half_digits(ty: Type) -> f64 {
    ty.element().float_kind().map_or(0.0, |kind| float::epsilon(kind).sqrt() / 2.0)
}

fn with(b: &mut Builder, def: &'static OpDef, x: Value, number: f64) -> Value {
    let number = arith::float(b, number, b.ty(x));
    b.value(def, &[x, number])
}

/// Gives the users of a float result what `change` makes of it.
fn spoil(ir: &mut Ir, op: Op, change: impl FnOnce(&mut Builder, Value) -> Value) -> Option<()> {
    let is_number = |ty: Type| ty.element().is_float() && (ty.is_scalar() || ty.is_vector());
    let result = ir.results(op).first().copied().filter(|&it| is_number(ir.ty(it)))?;
    let uses = ir.uses(result).to_vec();
    let changed = change(&mut ir.after(op), result);
    uses.into_iter().for_each(|used| ir.set_operand(used, changed));
    Some(())
}

/// A kernel in one type, and a right version of it.
struct Host {
    original: ir::Module,
    version: ir::Module,
    arguments: Vec<String>,
    expected: Vec<f64>,
    ty: Type,
}

impl Host {
    fn new(kernel: usize, (ty, lowest): (&str, &str), script: &str) -> Self {
        let read = |name| {
            std::fs::read_to_string(project(&format!("benches/race/kernels/{name}/payload.mlir")))
        };
        let (text, shapes) = match KERNELS.get(kernel) {
            Some((name, shapes)) => (read(name).unwrap(), *shapes),
            None => (LARGE[kernel - KERNELS.len()].into(), ""),
        };
        let text = text.replace("f32", ty).replace("0xFF800000", lowest);
        let module = Module::parse(&text).unwrap();
        module.run(&Script::new(script)).unwrap();
        let arguments: Vec<String> =
            shapes.split_whitespace().map(|shape| format!("{shape}x{ty}")).collect();
        let (version, ty) = (module.ir().clone(), syntax::parse_type(ty).unwrap());
        let expected = numbers(&version, &arguments).unwrap();
        Self { original: parse(&text).unwrap(), version, arguments, expected, ty }
    }

    /// A version that is wrong by `fault`, if one is found soon.
    fn plant(&self, fault: Fault, rng: &mut Rng) -> Option<ir::Module> {
        let ops: Vec<_> = self.version.descendants(self.version.root()).collect();
        let changed = (0..200).filter_map(|_| {
            let (mut module, at) = (self.version.clone(), pick(rng, &ops));
            fault(module.unit_mut(at.unit), at.op, rng)?;
            verify::module(&module).is_ok().then_some(module)
        });
        let allowed =
            half_digits(self.ty) * self.expected.iter().fold(0.0, |most, x| x.abs().max(most));
        let is_right = |found: Vec<f64>| {
            found.len() == self.expected.len()
                && found.iter().zip(&self.expected).all(|(x, y)| (x - y).abs() <= allowed)
        };
        changed.take(3).find(|module| !numbers(module, &self.arguments).is_ok_and(is_right))
    }
}

/// The results and the memref arguments after a run.
fn numbers(module: &ir::Module, arguments: &[String]) -> lanecraft::Result<Vec<f64>> {
    let kernel = Module::parse(&syntax::print(module, Form::Custom))?.compile("kernel")?;
    let mut arguments = kernel.arguments(arguments, 1)?;
    let results = kernel.run(&mut arguments)?;
    let outputs = if results.is_empty() { arguments } else { results };
    let kind = outputs[0].scalar_type().float_kind().unwrap();
    Ok(outputs.iter().flat_map(|it| it.scalars()).map(|bits| float::to_f64(bits, kind)).collect())
}

#[test]
fn planted_faults_are_rejected() {
    let (mut hosts, mut missed, seeds) = (HashMap::new(), vec![], seeds(12));
    for seed in seeds.clone() {
        let (rng, ty) = (&mut Rng::with_seed(seed), TYPES[seed as usize % TYPES.len()]);
        loop {
            let kernel = rng.usize(..KERNELS.len() + LARGE.len());
            let script = pick(
                rng,
                &[
                    AUTO,
                    r#"payload.decompose(); payload.find_ops("linalg.*", |op| op.is_structured).generalize();"#,
                ],
            );
            let host =
                hosts.entry((kernel, ty, script)).or_insert_with(|| Host::new(kernel, ty, script));
            let (name, fault) = pick(rng, FAULTS);
            let Some(wrong) = host.plant(fault, rng) else { continue };
            let mut checker = Checker::new(Options::default());
            if checker
                .compare_thoroughly(&host.original, &wrong, &host.original.functions())
                .is_ok()
            {
                missed.push(format!(
                    "seed {seed}: {name} in kernel {kernel}, {}, after {script}",
                    ty.0
                ));
            }
            break;
        }
    }
    let planted = seeds.count();
    println!("{} of {planted} faults rejected\n{}", planted - missed.len(), missed.join("\n"));
    assert!(missed.len() * 50 <= planted);
}
