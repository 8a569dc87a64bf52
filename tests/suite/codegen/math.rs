//! The error bounds of the inline math functions, as `docs/native-code.md` states them.

use fastrand::Rng;
use lanecraft::codegen::Jit;
use lanecraft::ir::Type;
use lanecraft::runtime::{Array, Datum};
use lanecraft::target::Target;

use super::{call, jit, mapping, parse, runnable};

const SAMPLES: usize = 1 << 15;
const SPECIAL: [f64; 16] = {
    let (infinity, nan) = (f64::INFINITY, f64::NAN);
    [
        0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 3.0, -3.0, 1e-40, 1e-310, 1e30, infinity,
        -infinity, nan,
    ]
};

type Reference = fn(f64, f64) -> f64;

/// Each op, what it computes, and its bound in ULP. The reference for `f64` is itself up to one
/// ULP off, which the bound includes.
const FUNCTIONS: &[(&str, Reference, f64)] = &[
    ("exp", |x, _| x.exp(), 2.5),
    ("exp2", |x, _| x.exp2(), 2.5),
    ("expm1", |x, _| x.exp_m1(), 2.5),
    ("log", |x, _| x.ln(), 2.0),
    ("log2", |x, _| x.log2(), 3.0),
    ("log10", |x, _| x.log10(), 3.0),
    ("log1p", |x, _| x.ln_1p(), 2.0),
    ("tanh", |x, _| x.tanh(), 3.0),
    ("erf", |x, _| libm::erf(x), 2.5),
    ("rsqrt", |x, _| x.sqrt().recip(), 2.0),
    ("sin", |x, _| x.sin(), 3.0),
    ("cos", |x, _| x.cos(), 3.0),
    ("tan", |x, _| x.tan(), 3.5),
    ("asin", |x, _| x.asin(), 3.0),
    ("acos", |x, _| x.acos(), 3.0),
    ("atan", |x, _| x.atan(), 3.0),
    ("atan2", f64::atan2, 3.0),
    ("sinh", |x, _| x.sinh(), 3.0),
    ("cosh", |x, _| x.cosh(), 3.0),
    ("asinh", |x, _| libm::asinh(x), 3.0),
    ("acosh", |x, _| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, 3.0),
    ("atanh", |x, _| libm::atanh(x), 3.5),
    ("powf", f64::powf, 2.0),
];

/// The relative error that `afn` allows.
const APPROXIMATE: f64 = 1e-5;

/// All pairs of special values, then numbers of all sizes, most of them of moderate size.
fn operands(name: &str, ty: Type) -> Vec<[f64; 2]> {
    let mut rng = Rng::with_seed(3);
    let (round, range): (fn(f64) -> f64, f64) =
        if ty == Type::F32 { (|x| f64::from(x as f32), 150.0) } else { (|x| x, 1075.0) };
    let draw = || {
        let sign = if rng.bool() { 1.0 } else { -1.0 };
        let x = round(match rng.u8(..6) {
            0 => sign * (range * (2.0 * rng.f64() - 1.0)).exp2(),
            1 => sign * range * rng.f64(),
            2 => 1.0 + sign * (-12.0 * rng.f64()).exp2(),
            3 => f64::from(rng.u32(..1 << 17)) * std::f64::consts::FRAC_PI_2,
            _ => sign * (7.0 * rng.f64() - 4.0).exp2(),
        });
        // An exponent that spreads the power over the whole range.
        let y = range * (2.0 * rng.f64() - 1.0) / x.abs().log2();
        [x, if x < 0.0 && name == "powf" { y.round() } else { y }]
    };
    let special = SPECIAL.iter().flat_map(|&x| SPECIAL.map(|y| [x, y]));
    special.chain(std::iter::repeat_with(draw)).take(SAMPLES).map(|pair| pair.map(round)).collect()
}

/// The results of `name` on each target, as scalars and as vectors.
fn results(name: &str, ty: Type, flags: &str, operands: &[[f64; 2]]) -> Vec<Vec<f64>> {
    let (element, op) = (ty.to_string(), format!("math.{name}"));
    let inputs = vec![element.as_str(); if ["powf", "atan2"].contains(&name) { 2 } else { 1 }];
    let flags = format!("<{{fastmath = #arith.fastmath<{flags}>}}>");
    let forms = [("scalar", 1), ("vector", 16)];
    let text = forms.map(|(form, lanes)| mapping(form, (&op, &flags), &inputs, &[&element], lanes));
    let module = parse(&text.concat()).unwrap();
    let column = |index: usize| {
        let (values, shape) = (operands.iter().map(|pair| pair[index % 2]), [SAMPLES as i64]);
        Datum::from(match ty == Type::F32 {
            true => Array::from_slice(&shape, &Vec::from_iter(values.map(|x| x as f32))).unwrap(),
            false => Array::from_slice(&shape, &Vec::from_iter(values)).unwrap(),
        })
    };
    let (mut arrays, mut all) = (Vec::from_iter((0..=inputs.len()).map(column)), vec![]);
    for target in runnable(&["haswell"]) {
        let code = jit(&module, &target, false).unwrap();
        for (form, _) in forms {
            call(&code, form, &mut arrays).unwrap();
            let out = arrays[inputs.len()].as_array().unwrap();
            let singles = out.as_slice::<f32>().map(|all| all.iter().map(|&x| x.into()).collect());
            all.push(singles.unwrap_or_else(|| out.as_slice().unwrap().to_vec()));
        }
    }
    all
}

fn is_same(x: f64, y: f64) -> bool {
    x.to_bits() == y.to_bits() || x.is_nan() && y.is_nan()
}

/// The error in units of the last place. Zero, infinity and NaN have to be met exactly.
fn ulps(found: f64, exact: f64, ty: Type) -> f64 {
    let (rounded, digits, lowest) =
        if ty == Type::F32 { (f64::from(exact as f32), 23, -149) } else { (exact, 52, -1074) };
    if exact == 0.0 || !rounded.is_finite() || !found.is_finite() {
        let is_least_denormal = ty == Type::F64 && exact == 0.0 && found.abs().to_bits() == 1;
        return if is_same(found, rounded) || is_least_denormal { 0.0 } else { f64::INFINITY };
    }
    libm::ldexp((found - exact).abs(), -(libm::ilogb(exact) - digits).max(lowest))
}

#[test]
fn functions_meet_their_bounds_with_the_same_bits_everywhere() {
    let mut wrong = vec![];
    for (&(name, reference, bound), ty) in
        FUNCTIONS.iter().flat_map(|f| [(f, Type::F32), (f, Type::F64)])
    {
        let operands = operands(name, ty);
        let all = results(name, ty, "none", &operands);
        let differs = |at: &usize| all.iter().any(|other| !is_same(other[*at], all[0][*at]));
        wrong.extend(
            (0..SAMPLES)
                .find(differs)
                .map(|at| format!("{name} {ty} varies at {:?}", operands[at])),
        );
        let errors = operands
            .iter()
            .zip(&all[0])
            .map(|(&[x, y], &found)| (ulps(found, reference(x, y), ty), x, y));
        let (worst, x, y) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        if worst > bound {
            wrong.push(format!("{name} {ty} is {worst:.2} ULP off at {x:e}, {y:e}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn approximate_functions_meet_their_bound() {
    for &(name, reference, _) in FUNCTIONS {
        let operands = operands(name, Type::F32);
        for found in results(name, Type::F32, "afn", &operands) {
            for (&[x, y], found) in operands.iter().zip(found) {
                let exact = reference(x, y);
                // A power's error grows with its logarithm. Results may be flushed near the ends.
                let bound = if name == "powf" { 3.0 * APPROXIMATE } else { APPROXIMATE };
                let slack = bound * exact.abs() + 2.0 * f64::from(f32::MIN_POSITIVE);
                let is_near = (found - exact).abs() <= slack && (exact as f32).is_finite();
                assert!(
                    is_near || is_same(found, (exact as f32).into()),
                    "{name}({x:e}, {y:e}) is {found:e}"
                );
            }
        }
    }
}

#[test]
fn a_polynomial_in_tanh_keeps_its_value() {
    let gelu = parse(
        "func.func @f(%x: f32) -> f32 {
           %one = arith.constant 1.0 : f32
           %cubic = arith.constant 0.044715 : f32
           %scale = arith.constant 0.7978845608 : f32
           %square = arith.mulf %x, %x fastmath<reassoc> : f32
           %cube = arith.mulf %square, %x fastmath<reassoc> : f32
           %term = arith.mulf %cube, %cubic fastmath<reassoc> : f32
           %inner = arith.addf %x, %term fastmath<reassoc> : f32
           %angle = arith.mulf %inner, %scale fastmath<reassoc> : f32
           %tanh = math.tanh %angle fastmath<afn> : f32
           %gate = arith.addf %tanh, %one fastmath<reassoc> : f32
           return %gate : f32
         }",
    );
    for target in runnable(&["haswell"]) {
        let code = jit(gelu.as_ref().unwrap(), &target, false).unwrap();
        for x in (-200..200).map(|step| f64::from(step) / 16.0).chain([1e30, -1e30]) {
            let exact = 1.0 + (0.7978845608 * (x + 0.044715 * x * x * x)).tanh();
            assert!((on_f32(&code, x) - exact).abs() < 2e-6, "at {x}");
        }
    }
}

#[test]
fn constant_powers_meet_the_same_bound() {
    for exponent in [-1.0, -0.5, 0.5, 1.0, 2.0, 3.0] {
        let module = parse(&format!(
            "func.func @f(%x: f32) -> f32 {{
               %exponent = arith.constant {exponent:?} : f32
               %power = math.powf %x, %exponent : f32
               return %power : f32
             }}"
        ));
        let code = jit(&module.unwrap(), &Target::host(), false).unwrap();
        for [x, _] in operands("powf", Type::F32).into_iter().take(1000) {
            let found = on_f32(&code, x);
            assert!(
                ulps(found, x.powf(exponent), Type::F32) <= 2.0,
                "{x:e}^{exponent} is {found:e}"
            );
        }
    }
}

/// What the function `f` makes of `x`.
fn on_f32(code: &Jit, x: f64) -> f64 {
    let results = call(code, "f", &mut [(x as f32).into()]).unwrap().0;
    f32::from_bits(results[0].scalars().next().unwrap() as u32).into()
}
