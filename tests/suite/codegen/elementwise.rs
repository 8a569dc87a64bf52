//! Every elementwise op gives in native code what its row says that it means.

use fastrand::Rng;
use lanecraft::dialects::scalar::{Context, Elementwise, Fault, float, integer};
use lanecraft::dialects::{self, arith, func};
use lanecraft::ir::{Ir, Op, OpDef, Traits, Type};
use lanecraft::runtime::{Array, Datum};

use super::{call, jit, mapping, parse, runnable};

const ELEMENTS: usize = 20 * 48;
const LANES: [usize; 4] = [1, 5, 16, 48];
const NUMBERS: &[&str] = &["i1", "i7", "i16", "i32", "index", "i128", "f16", "bf16", "f32", "f64"];
const SMALL_FLOATS: &[&str] = &[
    "tf32",
    "f8E5M2",
    "f8E4M3",
    "f8E4M3FN",
    "f8E5M2FNUZ",
    "f8E4M3FNUZ",
    "f8E4M3B11FNUZ",
    "f8E3M4",
    "f8E8M0FNU",
    "f6E2M3FN",
    "f6E3M2FN",
    "f4E2M1FN",
];

/// Edge cases, small numbers and arbitrary bit patterns.
fn sample(rng: &mut Rng, ty: Type) -> u128 {
    let width = ty.bits().unwrap();
    let bits = match (ty.float_kind(), rng.u8(..4)) {
        (_, 0) => rng.u128(..),
        (Some(kind), 1) => {
            let edges = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, f64::INFINITY, -f64::INFINITY, f64::NAN];
            float::from_f64(rng.choice(edges).unwrap(), kind)
        }
        (Some(kind), 2) => float::from_f64(f64::from(rng.i16(..)) / 256.0, kind),
        (Some(kind), _) => float::from_f64((rng.f64() - 0.5) * 2f64.powi(rng.i32(-28..12)), kind),
        (None, 1) => {
            rng.choice([0, 1, u128::MAX, 1 << (width - 1), (1 << (width - 1)) - 1]).unwrap()
        }
        (None, _) => i128::from(rng.i8(-9..40)) as u128,
    };
    bits & integer::ones(width)
}

/// The properties that make the kinds of `def`.
fn variants(def: &OpDef) -> Vec<String> {
    let cases = |name: &str, count, ty: &str| {
        (0..count).map(|case| format!("<{{{name} = {case} : {ty}}}>")).collect()
    };
    match def {
        _ if def == arith::CmpI::DEF => cases("predicate", 10, "i64"),
        _ if def == arith::CmpF::DEF => cases("predicate", 16, "i64"),
        _ if *def == arith::TRUNCF => cases("roundingmode", 5, "i32"),
        _ => vec![String::new()],
    }
}

/// Operand and result types to try. The verifier tells which of them `def` takes.
fn signatures(def: &OpDef) -> Vec<(Vec<&'static str>, Vec<&'static str>)> {
    let (inputs, results) = (def.operands.len(), def.results.len());
    let mut all = vec![];
    for &ty in NUMBERS {
        let same = |count| vec![ty; count];
        all.push((same(inputs), same(results)));
        all.push((same(inputs), [same(results - 1), vec!["i1"]].concat()));
        if inputs > 1 {
            all.push(([vec!["i1"], same(inputs - 1)].concat(), same(results)));
            all.push((vec![ty, "i32"], same(1)));
            all.extend([(vec![ty, "f8E8M0FNU"], vec!["f32"]), (vec!["f32", "f32"], same(1))]);
        } else {
            for other in ["i32", "i64", "f32", "f64"] {
                all.extend([(same(1), vec![other]), (vec![other], same(1))]);
            }
        }
    }
    if [&arith::EXTF, &arith::TRUNCF].contains(&def) {
        all.extend(
            SMALL_FLOATS.iter().flat_map(|&ty| [(vec![ty], vec!["f32"]), (vec!["f32"], vec![ty])]),
        );
    }
    // The interpreter computes math functions in `f64`.
    if !def.name.starts_with("math.") || def.name == "math.clampf" {
        all.push((vec!["f128"; inputs], vec!["f128"; results]));
    }
    all.sort();
    all.dedup();
    all
}

fn agrees(op: &OpDef, row: &Elementwise, ty: Type, found: u128, expected: u128) -> bool {
    let Some(kind) = ty.float_kind() else { return found == expected };
    let [x, y] = [found, expected].map(|bits| float::to_f64(bits, kind));
    let may_pick_either_zero = [&arith::MAXNUMF, &arith::MINNUMF].contains(&op);
    let tolerance = if row.approximate { 4 } else { 0 };
    x.is_nan() && y.is_nan()
        || may_pick_either_zero && x == y
        || found.abs_diff(expected) <= tolerance
}

/// The first operands on which `run` disagrees with the meaning of `op`.
fn disagreement(ir: &Ir, op: Op, run: impl FnOnce(&mut [Datum])) -> Option<String> {
    let (row, context) = (Elementwise::of(ir, op).unwrap(), Context::of(ir, op).unwrap());
    let element = |&value| ir.ty(value).element();
    let inputs: Vec<Type> = ir.operands(op).iter().map(element).collect();
    let results: Vec<Type> = ir.results(op).iter().map(element).collect();
    let mut rng = Rng::with_seed(1);
    let draw = || {
        let mut lane = [0; 3];
        lane.iter_mut().zip(&inputs).for_each(|(bits, &ty)| *bits = sample(&mut rng, ty));
        lane
    };
    let is_defined =
        |lane: &[u128; 3]| !matches!(row.meanings[0](&context, lane), Err(Fault::Trap(_)));
    let lanes: Vec<_> = std::iter::repeat_with(draw).filter(is_defined).take(ELEMENTS).collect();
    let column = |(index, &ty): (usize, &Type)| {
        let bits = lanes.iter().map(|lane| lane.get(index).copied().unwrap_or(0));
        Datum::from(Array::from_scalars(&[ELEMENTS as i64], ty, bits).unwrap())
    };
    let mut arrays: Vec<_> = inputs.iter().chain(&results).enumerate().map(column).collect();
    run(&mut arrays);
    for ((array, &ty), meaning) in arrays[inputs.len()..].iter().zip(&results).zip(row.meanings) {
        for (found, lane) in array.scalars().zip(&lanes) {
            // What a NaN becomes in a float that has none is not defined.
            let is_lost_nan =
                inputs[0].float_kind().is_some_and(|kind| float::is_nan(lane[0], kind))
                    && ty.is_float()
                    && ty.bits() < Some(8);
            match meaning(&context, lane) {
                Ok(expected) if !is_lost_nan && !agrees(ir.def(op), row, ty, found, expected) => {
                    let (name, ty) = (ir.name(op), ir.ty(ir.result(op)));
                    return Some(format!(
                        "{name} {} of {lane:x?} : {} -> {ty} is {found:x}, not {expected:x}",
                        context.mode, inputs[0]
                    ));
                }
                _ => {}
            }
        }
    }
    None
}

#[test]
fn native_code_agrees_with_each_row() {
    let (targets, mut rng) = (runnable(&["haswell", "x86-64"]), Rng::with_seed(2));
    let mut texts = vec![String::new(); targets.len()];
    let rows = dialects::ops().filter(|def| def.has(Traits::ELEMENTWISE));
    for (number, def) in rows.filter(|def| def.interface::<Elementwise>().is_some()).enumerate() {
        let (kinds, mut taken) = (variants(def), 0);
        for (inputs, results) in signatures(def) {
            // Comparisons have many kinds, and each type tries a quarter of them.
            let share = if kinds.len() > 5 { 4 } else { 1 };
            for kind in kinds.iter().skip(rng.usize(..share)).step_by(share) {
                let is_vector_op = def.dialect() == "vector";
                let lanes = rng.choice(&LANES[usize::from(is_vector_op)..]).unwrap();
                let text = mapping(
                    &format!("f{number}_{taken}"),
                    (def.name, kind),
                    &inputs,
                    &results,
                    *lanes,
                );
                if parse(&text).is_ok() {
                    texts[rng.usize(..targets.len())] += &text;
                    taken += 1;
                }
            }
        }
        assert!(taken > 0, "no signature fits {}", def.name);
    }
    let mut wrong = vec![];
    for (text, target) in texts.iter().zip(&targets) {
        let module = parse(text).unwrap();
        let code = jit(&module, target, false).unwrap();
        for (unit, function) in func::definitions(&module) {
            let ir = module.unit(unit);
            let op =
                ir.descendants(function).find(|&op| Elementwise::of(ir, op).is_some()).unwrap();
            let run =
                |arrays: &mut [Datum]| _ = call(&code, &function.sym_name(ir), arrays).unwrap();
            wrong.extend(disagreement(ir, op, run).map(|it| format!("{}: {it}", target.cpu)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
