//! The float freedoms: all that a verb, `auto` or lowering may change of a float result.
//!
//! `docs/floats.md` states them for users. Here each is a `fastmath` flag that an op has, or counts
//! as having. Transforms ask [`reorder`](super::reorder) and [`is_element_product`] before they take
//! one, and `--check` allows each op just what [`Grants::freedoms`] gives it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::arith::{self, FastMath};
use crate::dialects::func::Func;
use crate::dialects::linalg::{IteratorType, Softmax, Structured};
use crate::dialects::memref::AtomicRmw;
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::{self, Extent};
use crate::dialects::{affine, linalg};
use crate::ir::{Folded, Ir, Op, Traits, Value};

/// With both, LLVM takes `x - x` in a sum for 0, even where `x` is infinite or NaN.
pub const CANCELS: FastMath = FastMath::REASSOC.union(FastMath::NSZ);

/// What the steps of a script have allowed beyond the payload's own freedoms.
#[derive(Clone, Default, PartialEq)]
pub struct Grants {
    /// Whether it has asked for a sum or product in another order. The IR does not tell which.
    reorders: bool,
    /// Whether it has made a `vector.contract`, which may fuse even a single term with its sum.
    fuses: bool,
    /// The flags that ops have had, by their place in the payload's text.
    flags: FxHashMap<u32, FastMath>,
    /// The functions, by their place, in which some sum has had to keep the sign of a zero.
    signed_zeros: FxHashSet<u32>,
    /// Whether one of those has since got `nsz` on all its sums. That reaches the additions that a
    /// verb has put after a loop, so even an empty sum may give either zero.
    pub frees_zeros: bool,
}

impl Grants {
    /// Adds what a version of a function shows to have been allowed.
    pub fn admit(&mut self, ir: &Ir) {
        for op in ir.descendants(ir.root()).filter(|&op| gives_floats(ir, op)) {
            self.reorders |= is_unordered(ir, op);
            self.fuses |= ir.is::<vector::Contract>(op);
            let flags = arith::fastmath(ir, op);
            if !flags.is_empty() {
                *self.flags.entry(ir.location(op)).or_insert(flags) |= flags;
            }
        }
        let adding = [&arith::ADDF, vector::Reduction::DEF];
        let is_sum = |&op: &Op| adding.contains(&ir.def(op)) && gives_floats(ir, op);
        let sums = ir.descendants(ir.root()).filter(is_sum);
        let shared = sums.map(|op| arith::fastmath(ir, op)).reduce(|all, flags| all & flags);
        match (shared.map(|flags| flags.contains(FastMath::NSZ)), ir.location(ir.root())) {
            (Some(true), function) => self.frees_zeros |= self.signed_zeros.contains(&function),
            (Some(false), function) => _ = self.signed_zeros.insert(function),
            (None, _) => {}
        }
    }

    /// All the flags that `op`, of the function before the script, has or counts as having.
    pub fn freedoms(&self, ir: &Ir, op: Op) -> FastMath {
        if !gives_floats(ir, op) {
            return arith::fastmath(ir, op);
        }
        let mut flags = arith::fastmath(ir, op) | implied(ir, op);
        flags |= self.flags.get(&ir.location(op)).copied().unwrap_or(FastMath::empty());
        if self.reorders && may_be_reduction_step(ir, op) {
            flags |= FastMath::REASSOC;
        } else if self.fuses && may_be_reduction_step(ir, op) {
            flags |= FastMath::CONTRACT;
        }
        flags
    }
}

fn gives_floats(ir: &Ir, op: Op) -> bool {
    // A softmax on memrefs has no result.
    ir.is::<Softmax>(op) || ir.results(op).iter().any(|&it| ir.ty(it).element().is_float())
}

/// The flags that `op` has by what it is, or by what it stands in.
fn implied(ir: &Ir, op: Op) -> FastMath {
    let around = ir.enclosing::<Structured>(op);
    let is_in_named_sum = around.is_some_and(|it| it.may_reassociate(ir));
    let is_combiner = ir.enclosing::<scf::Reduce>(op).is_some();
    if is_in_named_sum && Combiner::of(ir.def(op)).is_some() || ir.is::<vector::Contract>(op) {
        FastMath::REASSOC | FastMath::CONTRACT
    } else if is_combiner || has_no_order(ir, op) {
        FastMath::REASSOC
    } else if around.is_some_and(|around| is_contraction_product(ir, around, op)) {
        FastMath::CONTRACT
    } else {
        FastMath::empty()
    }
}

/// Whether MLIR leaves open the order in which `op` combines its terms.
fn has_no_order(ir: &Ir, op: Op) -> bool {
    ir.is::<Softmax>(op)
        || ir.is::<vector::MultiReduction>(op)
        || ir.is::<affine::Parallel>(op)
        || ir.is::<AtomicRmw>(op) && ir.ancestry(op).any(|it| ir.has(it, Traits::PARALLEL))
}

/// Whether `op` combines several terms in an order that is open.
fn is_unordered(ir: &Ir, op: Op) -> bool {
    let has_long = |extents: &[Extent], kept: &[usize]| {
        (0..extents.len()).any(|dim| !kept.contains(&dim) && extents[dim] != Extent::UNIT)
    };
    let rounds = |kind| matches!(kind, Combiner::Add | Combiner::Mul);
    if arith::fastmath(ir, op).contains(FastMath::REASSOC) {
        true
    } else if let Some(op) = ir.cast::<vector::MultiReduction>(op) {
        rounds(op.kind(ir)) && has_long(&vector::extents(ir.ty(op.source(ir))), &op.kept_dims(ir))
    } else if let Some(op) = ir.cast::<vector::Contract>(op) {
        has_long(&op.space(ir), &op.operand_dims(ir)[2])
    } else {
        ir.is::<scf::Parallel>(op)
            || ir.is::<affine::Parallel>(op)
            || ir.enclosing::<Structured>(op).is_some_and(|it| it.may_reassociate(ir))
    }
}

fn reduces(ir: &Ir, op: Op) -> bool {
    ir.cast::<Structured>(op).is_some_and(|op| op.iterators(ir).contains(&IteratorType::Reduction))
}

/// Whether some verbs could make `op` a step of a reduction. A private function may be inlined.
fn may_be_reduction_step(ir: &Ir, op: Op) -> bool {
    let combines = [&arith::ADDF, &arith::SUBF, &arith::MULF].contains(&ir.def(op));
    let repeats = |around| {
        ir.is::<Loop>(around)
            || reduces(ir, around)
            || ir.cast::<Func>(around).is_some_and(|function| !function.is_public(ir))
    };
    (combines || ir.is::<vector::Reduction>(op)) && ir.ancestry(op).any(repeats)
}

/// The factors of `product`, from before any widening in the body of `around`.
pub fn narrow_factors(ir: &Ir, around: Structured, product: Op) -> Option<[Value; 2]> {
    let widens = |&op: &Op| {
        ir.parent(op) == Some(around.0) && [&arith::EXTF, &arith::EXTSI].contains(&ir.def(op))
    };
    let wide: [Value; 2] = ir.operands(product).try_into().ok()?;
    Some(wide.map(|it| ir.defining_op(it).filter(widens).map_or(it, |op| ir.operands(op)[0])))
}

/// Whether `product` multiplies elements of two operands of `around`. Summed, those are a
/// contraction however it is spelt, and may be fused with the sum.
pub fn is_element_product(ir: &Ir, around: Structured, product: Op) -> bool {
    let is_element = |&factor: &Value| element(ir, around, factor, 8).is_some();
    *ir.def(product) == arith::MULF && ir.operands(product).iter().all(is_element)
}

/// The element of an operand of `around` that `value` is, up to `depth` ops later. Any verb may fold
/// an op that only hands it on, so such an op must not decide.
fn element(ir: &Ir, around: Structured, value: Value, depth: u32) -> Option<Value> {
    let Some(op) = ir.defining_op(value) else {
        return ir.arguments(around.body(ir)).contains(&value).then_some(value);
    };
    let (def, depth) = (ir.def(op), depth.checked_sub(1)?);
    let earlier = |value| element(ir, around, value, depth);
    let picks = [&arith::MAXIMUMF, &arith::MINIMUMF, &arith::MAXNUMF, &arith::MINNUMF];
    match (def.fold.and_then(|fold| fold(ir, op)), ir.operands(op)) {
        (Some(Folded::Value(same)), _) => earlier(same),
        (_, &[narrow]) if *def == arith::EXTF => earlier(narrow),
        (_, &[.., x, y]) if picks.contains(&def) || ir.is::<arith::Select>(op) => {
            earlier(x).filter(|&first| earlier(y) == Some(first))
        }
        _ => None,
    }
}

/// Whether `product` is summed by `around`, or may be by an op that `around` is fused with.
pub fn is_contraction_product(ir: &Ir, around: Structured, product: Op) -> bool {
    let is_yielded = || ir.users(ir.result(product)).any(|user| ir.is::<linalg::Yield>(user));
    let is_summed_later = || is_yielded() && ir.descendants(ir.root()).any(|op| reduces(ir, op));
    is_element_product(ir, around, product) && (reduces(ir, around.0) || is_summed_later())
}
