//! The ops that a guard repeats: those that are cheap, never give poison or undefined elements, and
//! give the same bits under any schedule.

use rustc_hash::FxHashSet;

use super::{Writer, assert_that};
use crate::dialects::arith::{self, CmpFPredicate};
use crate::dialects::linalg::{self, IteratorType, Structured};
use crate::dialects::{affine, cf, index, math, shaped, tensor};
use crate::ir::{Attr, Ir, Op, OpDef, Traits, Type, Value, ValueMap};

/// The ops on floats whose result is fixed to the last bit.
static ROUNDED_EXACTLY: &[&OpDef] = &[
    &arith::ADDF,
    &arith::SUBF,
    &arith::MULF,
    &arith::DIVF,
    &arith::NEGF,
    &arith::MAXIMUMF,
    &arith::MINIMUMF,
    &arith::EXTF,
    &arith::TRUNCF,
    &arith::SITOFP,
    &arith::UITOFP,
    &arith::FPTOSI,
    &arith::FPTOUI,
    arith::CmpF::DEF,
    arith::Select::DEF,
    &math::ABSF,
    &math::CEIL,
    &math::FLOOR,
    &math::ROUND,
    &math::ROUNDEVEN,
    &math::TRUNC,
];

/// Whether `op` itself is exact, given exact operands and a guard's assertions.
pub fn is_exact(ir: &Ir, op: Op) -> bool {
    if ir.has(op, Traits::CONSTANT) {
        let constant = ir.constant(ir.result(op));
        return matches!(
            constant,
            Some(Attr::Int(..) | Attr::Float(..) | Attr::Dense(_) | Attr::Resource(..))
        );
    }
    if ir.has(op, Traits::ELEMENTWISE) {
        return is_exact_arithmetic(ir, op);
    }
    if let Some(op) = ir.cast::<Structured>(op) {
        // A sum of floats may change its order, and a contraction is too much work to do twice.
        let is_float = |&value: &Value| ir.ty(value).element().is_float();
        let is_cheap = op.input_count(ir) <= 1 && !ir.results(op).iter().any(is_float);
        return is_cheap || !op.iterators(ir).contains(&IteratorType::Reduction);
    }
    let is_index =
        ir.is::<linalg::Index>(op) || ir.is::<affine::Apply>(op) || ir.is::<shaped::Dim>(op);
    let moves_data =
        ir.results(op).iter().any(|&it| ir.ty(it).is_tensor()) || ir.is::<tensor::Extract>(op);
    is_index
        || ir.has(op, Traits::TERMINATOR)
        || ir.is::<cf::Assert>(op)
        || moves_data && !ir.is::<tensor::Empty>(op)
}

fn is_exact_arithmetic(ir: &Ir, op: Op) -> bool {
    let (def, operands) = (ir.def(op), ir.operands(op));
    if operands.iter().chain(ir.results(op)).any(|&value| ir.ty(value).element().is_float()) {
        let converts_tensor = is_to_integer(ir, op) && !ir.ty(operands[0]).is_scalar();
        return ROUNDED_EXACTLY.contains(&def)
            && arith::fastmath(ir, op).is_empty()
            && !converts_tensor;
    }
    let stays_in_width = || {
        let amount = ir.constant(operands[1]).and_then(|amount| amount.splat_bits());
        amount
            .is_some_and(|amount| amount < ir.ty(operands[0]).element().bits().unwrap_or(0).into())
    };
    let is_shift =
        [&arith::SHLI, &arith::SHRSI, &arith::SHRUI, &index::SHL, &index::SHRS, &index::SHRU]
            .contains(&def);
    arith::overflow(ir, op).is_empty()
        && !arith::is_exact(ir, op)
        && (!is_shift || stays_in_width())
}

fn is_to_integer(ir: &Ir, op: Op) -> bool {
    [&arith::FPTOSI, &arith::FPTOUI].contains(&ir.def(op))
}

/// Whether a `select` may drop what a conversion to an integer gave, which then need not fit.
pub fn may_drop_poison(guard: &Ir) -> bool {
    let mut converted = FxHashSet::<Value>::default();
    guard.descendants(guard.root()).any(|op| {
        let from: Vec<bool> = guard.operands(op).iter().map(|it| converted.contains(it)).collect();
        if is_to_integer(guard, op) || from.contains(&true) {
            converted.extend(guard.results(op));
        }
        guard.is::<arith::Select>(op) && !from[0] && from.contains(&true)
    })
}

/// Asserts that each float that `guard` converts to an integer fits it.
pub fn forbid_poison(guard: &mut Ir) {
    for op in guard.walk(guard.root()) {
        if !is_to_integer(guard, op) {
            continue;
        }
        let (is_signed, b) = (*guard.def(op) == arith::FPTOSI, &mut guard.before(op));
        let bits = b.ty(b.result(op)).bits().unwrap_or(64) - u32::from(is_signed);
        let (number, limit) = (b.operands(op)[0], 2f64.powi(bits as i32));
        let number = arith::cast(b, number, Type::F64, true);
        let lowest = if is_signed { -limit - 1.0 } else { -1.0 };
        for (bound, predicate) in [(lowest, CmpFPredicate::Ogt), (limit, CmpFPredicate::Olt)] {
            let bound = arith::float(b, bound, Type::F64);
            let fits = arith::CmpF::build(b, number, bound, predicate).result(b);
            assert_that(b, fits, "an index comes from a float that its integer type cannot hold");
        }
    }
}

impl Writer<'_> {
    /// Copies the op into the guard, if it is exact and the guard has all that it reads.
    pub(super) fn repeat(&mut self) {
        let (ir, op) = (self.ir, self.op);
        if !ir.descendants(op).all(|inner| is_exact(ir, inner)) {
            return;
        }
        let is_overwritten = |at| ir.cast::<Structured>(op).is_some_and(|op| op.overwrites(ir, at));
        let mut copies = ValueMap::default();
        let needs = ir.needs(op);
        let is_read = |value| {
            needs.iter().enumerate().any(|(at, &it)| {
                it == value && (at >= ir.operands(op).len() || !is_overwritten(at))
            })
        };
        if needs.iter().any(|&value| !self.copies.contains(value) && is_read(value)) {
            return;
        }
        for &value in &needs {
            let copy = self.copy(value).unwrap_or_else(|| {
                let (sizes, b) = (self.sizes[&value].clone(), &mut self.builder());
                let blank = tensor::empty(b, &sizes, ir.ty(value).element());
                shaped::cast(b, blank, ir.ty(value))
            });
            copies.insert(value, copy);
        }
        let copy = self.builder().import_op(ir, op, &mut copies);
        self.copies.insert_all(ir.results(op), self.guard.results(copy));
        // The function itself makes the assertions in a body. Here they would keep it from being erased.
        for assertion in self.guard.find::<cf::Assert>(copy).into_iter().filter(|it| it.0 != copy) {
            self.guard.erase(assertion);
        }
    }
}
