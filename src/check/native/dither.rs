//! A copy of a module in which each op that has a float freedom is off by a random rounding error.
//!
//! An addition that may be reordered gets noise in proportion to its operands *before* it rounds.
//! That makes the rounding unbiased: the mean of many runs is the result in a wider type, even where
//! the sum as written stalls. Their spread is what the element's own terms make of such errors.
//!
//! What the original leaves undefined changes with the seed too, so that nothing is held to it.
//!
//! Each function gains a last argument, the seed. The noise is a hash of that and of the operands'
//! bits, so the code stays free of state, and lowering still vectorizes it.

use crate::analysis::floats::Grants;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpF, CmpFPredicate, CmpI, CmpIPredicate, FastMath, Select};
use crate::dialects::func::{self, Call, Func};
use crate::dialects::linalg::Structured;
use crate::dialects::scalar::{Elementwise, float};
use crate::dialects::{linalg, math, memref, tensor, vector};
use crate::ir::{Attr, Builder, Ir, Module, Op, Type, Use, Value};
use crate::lower::affine::lower_loops;
use crate::transforms::structured;

/// The noise, in units of a type's epsilon. More needs fewer samples, and wide types can spare it.
const NARROW_NOISE: f64 = 1.0;
const WIDE_NOISE: f64 = 16.0;
/// The relative noise of an `f32` math function under `afn`.
const FAST_NOISE: f64 = 3e-5;
/// A term is huge above this power of its type's largest number: about 4,000 in `f16`.
const HUGE_EXPONENT: f64 = 0.75;
/// The flags under which a sum may round otherwise.
const REGROUPS: FastMath = FastMath::REASSOC.union(FastMath::CONTRACT);

/// The last argument of the run that gives sample `number`.
pub fn seed_of(number: u64) -> i64 {
    fastrand::Rng::with_seed(number).i64(..)
}

pub fn dither(module: &mut Module, grants: &Grants) -> Result<()> {
    let defined: Vec<_> = func::definitions(module).collect();
    let names: Vec<String> =
        defined.iter().map(|&(unit, it)| it.sym_name(module.unit(unit))).collect();
    for (unit, function) in defined {
        let ir = module.unit_mut(unit);
        structured::decompose(ir, function.0)?;
        lower_loops(ir, function.0)?;
        for op in ir.find::<Structured>(function) {
            structured::generalize(ir, op.0)?;
        }
        let seed = add_seed(ir, function, &names);
        let free: Vec<_> =
            ir.walk(function).into_iter().map(|op| (op, grants.freedoms(ir, op))).collect();
        let has_noise = free.iter().any(|(_, flags)| flags.intersects(REGROUPS));
        for (op, flags) in free {
            if has_noise && *ir.def(op) == arith::DIVF {
                spoil_pole(ir, op, seed);
            }
            if flags.contains(FastMath::CONTRACT) && *ir.def(op) == arith::MULF {
                fuse_in_first_sample(ir, op, seed);
            }
            vary_undefined(ir, op, seed);
            dither_op(ir, op, flags, seed);
        }
    }
    Ok(())
}

fn add_seed(ir: &mut Ir, function: Func, defined: &[String]) -> Value {
    let inputs = [function.inputs(ir), &[Type::I64]].concat();
    ir.set_attr(
        function,
        "function_type",
        Attr::Type(Type::function(&inputs, function.outputs(ir))),
    );
    if let Some(old) = ir.attr(function, "arg_attrs").and_then(Attr::as_array) {
        let new = Attr::array(old.iter().cloned().chain([Attr::Dictionary(Default::default())]));
        ir.set_attr(function, "arg_attrs", new);
    }
    let seed = ir.add_argument(ir.body(function), Type::I64);
    for call in ir.find::<Call>(function) {
        if defined.iter().any(|name| **name == *call.callee(ir)) {
            ir.set_operands(call, &[ir.operands(call), &[seed]].concat());
            ir.set_attr(call, "arg_attrs", None);
        }
    }
    seed
}

/// Spoils the elements of a new tensor or buffer, and a float cast to an integer that cannot hold it.
fn vary_undefined(ir: &mut Ir, op: Op, seed: Value) {
    let &[result] = ir.results(op) else { return };
    let (def, ty) = (ir.def(op), ir.ty(result));
    let is_new = [tensor::Empty::DEF, memref::Alloc::DEF, memref::Alloca::DEF].contains(&def);
    let is_empty = is_new && ty.element().is_scalar();
    let is_cast = [&arith::FPTOSI, &arith::FPTOUI].contains(&def) && !ty.is_tensor();
    if !is_empty && !is_cast {
        return;
    }
    let (users, b) = (ir.uses(result).to_vec(), &mut ir.after(op));
    let varied = if is_empty {
        let mut junk = arith::cast(b, seed, ty.element(), true);
        if ty.element().is_float() {
            let (nan, coin) = (
                arith::float(b, f64::NAN, b.ty(junk)),
                b.value_as(&arith::TRUNCI, &[seed], Type::I1),
            );
            junk = Select::build(b, coin, nan, junk).result(b);
        }
        let filled = linalg::fill(b, junk, result);
        b.results(filled).first().copied().unwrap_or(result)
    } else {
        let (x, span) = (b.operands(op)[0], 2f64.powi(ty.element().bits().unwrap_or(64) as i32));
        let least = if *def == arith::FPTOSI { -span / 2.0 } else { 0.0 };
        let [below, above] = [least - 1.0, least + span].map(|end| arith::float(b, end, b.ty(x)));
        let tests = [test(b, x, CmpFPredicate::Ogt, below), test(b, x, CmpFPredicate::Olt, above)];
        let fits = b.value(&arith::ANDI, &tests);
        // Small numbers too, as a narrow float takes all large ones for infinity.
        let most = arith::int(b, 63, Type::I64);
        let shift = b.value(&arith::ANDI, &[seed, most]);
        let junk = b.value(&arith::SHRUI, &[seed, shift]);
        let junk = arith::cast(b, junk, ty.element(), true);
        let junk = if ty.is_vector() { vector::broadcast(b, junk, ty) } else { junk };
        Select::build(b, fits, result, junk).result(b)
    };
    users.into_iter().for_each(|used| b.set_operand(used, varied));
}

/// Where a sum keeps its order, noise in its products seldom tips the very roundings that fused
/// multiply-adds do. So one sample takes those.
fn fuse_in_first_sample(ir: &mut Ir, product: Op, seed: Value) {
    let (term, ty) = (ir.result(product), ir.ty(ir.result(product)));
    let is_strict = |&sum: &Op| is_sum(ir, sum) && !arith::fastmath(ir, sum).intersects(REGROUPS);
    let Some(sum) = ir.single_user(term).filter(is_strict).filter(|_| !ty.is_tensor()) else {
        return;
    };
    let (result, at) = (ir.result(sum), usize::from(ir.operands(sum)[0] != term));
    let (users, b) = (ir.uses(result).to_vec(), &mut ir.after(sum));
    let mut operands = [b.operands(product)[0], b.operands(product)[1], b.operands(sum)[1 - at]];
    if *b.def(sum) == arith::SUBF {
        let subtrahend = &mut operands[if at == 1 { 0 } else { 2 }];
        *subtrahend = b.value(&arith::NEGF, &[*subtrahend]);
    }
    let (fused, first) = (b.value(&math::FMA, &operands), arith::int(b, seed_of(0), Type::I64));
    let is_first = CmpI::build(b, seed, first, CmpIPredicate::Eq).result(b);
    let chosen = Select::build(b, is_first, fused, result).result(b);
    users.into_iter().for_each(|used| b.set_operand(used, chosen));
}

fn is_sum(ir: &Ir, op: Op) -> bool {
    [&arith::ADDF, &arith::SUBF].contains(&ir.def(op))
}

/// Makes the result of `op` NaN or zero, by the seed, where `is_open` holds. Whatever the original
/// makes of it, one of the two gives something else.
fn spoil(ir: &mut Ir, op: Op, seed: Value, is_open: impl FnOnce(&mut Builder) -> Value) {
    let result = ir.result(op);
    let (ty, users, b) = (ir.ty(result), ir.uses(result).to_vec(), &mut ir.after(op));
    if !ty.is_tensor() {
        let (nan, coin) =
            (arith::float(b, f64::NAN, ty), b.value_as(&arith::TRUNCI, &[seed], Type::I1));
        let zero = arith::float(b, 0.0, ty);
        let (junk, is_open) = (Select::build(b, coin, nan, zero).result(b), is_open(b));
        let spoilt = Select::build(b, is_open, junk, result).result(b);
        users.into_iter().for_each(|used| b.set_operand(used, spoilt));
    }
}

/// In another order the dividend of a division by zero may be zero too, which noise never hits.
fn spoil_pole(ir: &mut Ir, op: Op, seed: Value) {
    spoil(ir, op, seed, |b| {
        let divisor = b.operands(op)[1];
        let zero = arith::float(b, 0.0, b.ty(divisor));
        test(b, divisor, CmpFPredicate::Oeq, zero)
    });
}

/// What overflows as written may stay finite in another order, or meet the opposite infinity. Huge
/// terms that stay finite may overflow; a single one, such as a mask for attention, does not.
fn spoil_overflow(ir: &mut Ir, op: Op, seed: Value) {
    use CmpFPredicate::{Oeq, Ogt, Olt};
    let Some(kind) = ir.ty(ir.result(op)).element().float_kind() else { return };
    let huge = float::to_f64(float::largest(kind), kind).powf(HUGE_EXPONENT);
    spoil(ir, op, seed, |b| {
        let values = [b.result(op), b.operands(op)[0], b.operands(op)[1]];
        let [result, x, y] = values.map(|it| b.value(&math::ABSF, &[it]));
        let [huge, infinity] = [huge, f64::INFINITY].map(|it| arith::float(b, it, b.ty(x)));
        let is_first = test(b, x, Olt, y);
        let [small, large] =
            [[x, y], [y, x]].map(|[this, that]| Select::build(b, is_first, this, that).result(b));
        let overflows = [test(b, result, Oeq, infinity), test(b, large, Olt, infinity)];
        let are_huge = [test(b, small, Ogt, huge), test(b, small, Olt, infinity)];
        let either = [overflows, are_huge].map(|tests| b.value(&arith::ANDI, &tests));
        b.value(&arith::ORI, &either)
    });
}

fn dither_op(ir: &mut Ir, op: Op, flags: FastMath, seed: Value) {
    let &[result] = ir.results(op) else { return };
    let is = |defs: &[_]| defs.contains(&ir.def(op));
    let is_math = Elementwise::of(ir, op).is_some_and(|row| row.approximate);
    let regroups = flags.intersects(REGROUPS);
    let estimates = flags.intersects(FastMath::REASSOC | FastMath::ARCP | FastMath::AFN);
    // The noise of a sum that may be regrouped covers that of its products.
    let is_covered = || {
        let sum = ir.single_user(result).filter(|&user| is_sum(ir, user));
        sum.is_some_and(|sum| arith::fastmath(ir, sum).intersects(REGROUPS))
    };
    let reduces = is(&[vector::Contract::DEF, vector::MultiReduction::DEF, vector::Reduction::DEF]);
    // An estimate may miss even a whole number.
    let is_estimate = is(&[&arith::DIVF, &math::SQRT]) && estimates || is_math;
    let scales = is(&[&arith::MULF, &math::FMA]) && regroups && !is_covered();
    let adds = is_sum(ir, op);
    if regroups && (adds || is(&[&arith::MULF])) {
        spoil_overflow(ir, op, seed);
    }
    if reduces && regroups {
        let place = ir.enclosing::<vector::Mask>(op).map_or(op, Op::from);
        let (terms, b) = (ir.operands(op)[0], &mut ir.before(place));
        if let Some(noise) = Noise::new(b, terms, seed).filter(|_| b.is_available(terms, place)) {
            let noisy = noise.scale(b, terms, true);
            b.set_operand(Use { op, index: 0 }, noisy);
        }
    } else if adds && regroups || scales || is_estimate {
        let users = ir.uses(result).to_vec();
        let b = &mut ir.after(op);
        let Some(mut noise) = Noise::new(b, result, seed) else { return };
        let is_fast = is_math && flags.contains(FastMath::AFN) && noise.work.element() == Type::F32;
        if is_fast {
            noise.share = noise.share.max(FAST_NOISE);
        }
        let noisy = if adds { noise.add(b, op) } else { noise.scale(b, result, !is_estimate) };
        let noisy = if is_fast { noise.flush(b, noisy) } else { noisy };
        users.into_iter().for_each(|used| b.set_operand(used, noisy));
    }
}

/// The noise for values of one type.
struct Noise {
    ty: Type,
    /// The type in which it is added: `f32` or `f64`, with the same shape.
    work: Type,
    share: f64,
    /// Whole numbers below this add up exactly, in other orders too.
    whole: f64,
    /// The seed, odd, as an integer of the width and shape of `work`.
    seed: Value,
}

impl Noise {
    fn new(b: &mut Builder, like: Value, seed: Value) -> Option<Self> {
        let ty = Some(b.ty(like)).filter(|ty| ty.is_scalar() || ty.is_vector())?;
        let kind = ty.element().float_kind().filter(|kind| kind.bits() <= 64)?;
        let (work, word) =
            if kind.bits() == 64 { (Type::F64, Type::I64) } else { (Type::F32, Type::I32) };
        let (one, seed) = (arith::int(b, 1, word), arith::cast(b, seed, word, true));
        let seed = b.value(&arith::ORI, &[seed, one]);
        let epsilon = float::epsilon(kind);
        Some(Self {
            ty,
            work: ty.with_element(work),
            share: epsilon * if kind.bits() < 32 { NARROW_NOISE } else { WIDE_NOISE },
            whole: 0.5 / epsilon,
            seed: if ty.is_vector() {
                vector::broadcast(b, seed, ty.with_element(word))
            } else {
                seed
            },
        })
    }

    /// `size` times a share from `-self.share` to `self.share`, which depends on `keys`.
    fn of(&self, b: &mut Builder, size: Value, keys: &[Value]) -> Value {
        let word = b.ty(self.seed);
        let width = word.element().bits().unwrap_or(64);
        let mut hash = self.seed;
        for &key in keys {
            // The bits of a widened float are all high, and a product carries only upwards.
            let (bits, half) = (
                b.value_as(&arith::BITCAST, &[key], word),
                arith::int(b, (width / 2).into(), word),
            );
            let high = b.value(&arith::SHRUI, &[bits, half]);
            let mixed = [bits, high]
                .into_iter()
                .fold(hash, |all, part| b.value(&arith::XORI, &[all, part]));
            hash = b.value(&arith::MULI, &[mixed, self.seed]);
        }
        let uniform = b.value_as(&arith::SITOFP, &[hash], self.work);
        let unit = arith::float(b, self.share / 2f64.powi(width as i32 - 1), self.work);
        let share = b.value(&arith::MULF, &[uniform, unit]);
        b.value(&arith::MULF, &[share, size])
    }

    fn is_small_whole(&self, b: &mut Builder, x: Value) -> Value {
        let (size, limit) = (b.value(&math::ABSF, &[x]), arith::float(b, self.whole, self.work));
        let rounded = b.value(&math::TRUNC, &[x]);
        let tests =
            [test(b, size, CmpFPredicate::Olt, limit), test(b, rounded, CmpFPredicate::Oeq, x)];
        b.value(&arith::ANDI, &tests)
    }

    /// `noisy` as the op's type, but `exact` where it `is_exact` or the noise has left no number.
    fn choose(
        &self,
        b: &mut Builder,
        is_exact: Option<Value>,
        exact: Value,
        noisy: Value,
    ) -> Value {
        let size = b.value(&math::ABSF, &[noisy]);
        let infinity = arith::float(b, f64::INFINITY, self.work);
        let is_lost = test(b, size, CmpFPredicate::Ueq, infinity);
        let keeps = is_exact.map_or(is_lost, |it| b.value(&arith::ORI, &[it, is_lost]));
        let noisy = arith::cast(b, noisy, self.ty, true);
        Select::build(b, keeps, exact, noisy).result(b)
    }

    /// `value` with a relative error.
    fn scale(&self, b: &mut Builder, value: Value, spares_whole: bool) -> Value {
        let x = arith::cast(b, value, self.work, true);
        let one = arith::float(b, 1.0, self.work);
        let share = self.of(b, one, &[x]);
        let factor = b.value(&arith::ADDF, &[one, share]);
        let noisy = b.value(&arith::MULF, &[x, factor]);
        let is_exact = spares_whole.then(|| self.is_small_whole(b, x));
        self.choose(b, is_exact, value, noisy)
    }

    /// `value`, but under every other seed zero for a denormal `f32`, as `afn` allows.
    fn flush(&self, b: &mut Builder, value: Value) -> Value {
        let x = arith::cast(b, value, self.work, true);
        let [zero, least, one] =
            [0.0, f32::MIN_POSITIVE.into(), 1.0].map(|it| arith::float(b, it, self.work));
        let (size, coin) = (b.value(&math::ABSF, &[x]), self.of(b, one, &[]));
        let tests = [(size, least), (coin, zero)].map(|(x, y)| test(b, x, CmpFPredicate::Olt, y));
        let (flushes, zero) = (b.value(&arith::ANDI, &tests), arith::float(b, 0.0, self.ty));
        Select::build(b, flushes, zero, value).result(b)
    }

    /// The sum or difference `op`, with noise added to its smaller operand.
    fn add(&self, b: &mut Builder, op: Op) -> Value {
        let [x, y] =
            [0, 1].map(|at| b.operands(op)[at]).map(|it| arith::cast(b, it, self.work, true));
        let y = if *b.def(op) == arith::SUBF { b.value(&arith::NEGF, &[y]) } else { y };
        let sizes = [x, y].map(|it| b.value(&math::ABSF, &[it]));
        let is_first = test(b, sizes[0], CmpFPredicate::Oge, sizes[1]);
        let [large, small] =
            [[x, y], [y, x]].map(|[this, that]| Select::build(b, is_first, this, that).result(b));
        let noise = self.of(b, large, &[x, y]);
        let noisy = b.value(&arith::ADDF, &[small, noise]);
        let noisy = b.value(&arith::ADDF, &[large, noisy]);
        let (zero, are_whole) =
            (arith::zero(b, self.work), [x, y].map(|it| self.is_small_whole(b, it)));
        let exact = [test(b, small, CmpFPredicate::Oeq, zero), b.value(&arith::ANDI, &are_whole)];
        let is_exact = b.value(&arith::ORI, &exact);
        self.choose(b, Some(is_exact), b.result(op), noisy)
    }
}

fn test(b: &mut Builder, x: Value, predicate: CmpFPredicate, y: Value) -> Value {
    CmpF::build(b, x, y, predicate).result(b)
}
