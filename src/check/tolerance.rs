//! How far two runs may differ. The default is not at all, but for which NaN a NaN is.

use rustc_hash::FxHashSet;

use super::influence::Influence;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::func::{Call, Func};
use crate::dialects::linalg::{IteratorType, Softmax, Structured};
use crate::dialects::scalar::{Combiner, Elementwise, float};
use crate::dialects::{affine, scf, vector};
use crate::dialects::{complex, linalg, tm_tensor};
use crate::ir::{Ir, Module, Op, Type, UnitId, Value};

/// A tolerance for each output of a function, from the ops that have a part in it.
#[derive(Clone, Default)]
pub struct Tolerances {
    /// From all the ops. It serves for printed text, and for an output that has none of its own.
    pub whole: Tolerance,
    results: Vec<Tolerance>,
    buffers: Vec<Tolerance>,
}

impl Tolerances {
    pub fn uniform(whole: Tolerance) -> Self {
        Self { whole, ..Self::default() }
    }

    pub fn of_result(&self, position: usize) -> &Tolerance {
        self.results.get(position).unwrap_or(&self.whole)
    }

    pub fn of_buffer(&self, position: usize) -> &Tolerance {
        self.buffers.get(position).unwrap_or(&self.whole)
    }

    #[cfg(feature = "llvm")]
    pub fn for_native_code(&self) -> Self {
        let mut native = self.clone();
        for each in native.results.iter_mut().chain(&mut native.buffers).chain([&mut native.whole])
        {
            each.epsilon = each.epsilon.max(each.native_epsilon);
        }
        native
    }

    /// Widens them to what a version of the function allows.
    pub fn admit(&mut self, module: &Module, unit: UnitId) {
        let ir = module.unit(unit);
        self.whole.admit(module, unit, ir.walk(ir.root()));
        let (whole, function) = (self.whole, Func(ir.root()));
        if whole == Tolerance::default() {
            return;
        }
        self.results.resize(function.outputs(ir).len(), Tolerance::default());
        self.buffers.resize(function.inputs(ir).len(), Tolerance::default());
        let Some(influence) = Influence::new(ir) else {
            return self.results.iter_mut().chain(&mut self.buffers).for_each(|it| *it = whole);
        };
        let body = ir.body(function);
        let results = self.results.iter_mut().zip(ir.operands(ir.terminator(body)));
        let is_memref = |(_, argument): &(_, &Value)| ir.ty(**argument).is_memref();
        let buffers = self.buffers.iter_mut().zip(ir.arguments(body)).filter(is_memref);
        for (tolerance, &value) in results.chain(buffers).filter(|(it, _)| **it != whole) {
            tolerance.admit(module, unit, influence.on(value).into_iter().collect());
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    /// The precision of the coarsest float arithmetic that may be reordered, fused or approximated.
    epsilon: f64,
    /// The same for math functions, which only native code approximates.
    native_epsilon: f64,
    /// Whether the program promises that it sees no NaN or infinity.
    pub assumes_finite: bool,
    ignores_zero_sign: bool,
}

impl Tolerance {
    pub fn reordered(types: impl IntoIterator<Item = Type>) -> Self {
        Self { epsilon: coarsest(types), ignores_zero_sign: true, ..Self::default() }
    }

    /// Widens it to what `ops` of a function allow, and the functions that they call.
    fn admit(&mut self, module: &Module, unit: UnitId, ops: Vec<Op>) {
        let (mut pending, mut seen) = (vec![(module.root_of(unit), ops)], FxHashSet::default());
        let symbols = std::cell::LazyCell::new(|| module.symbols());
        let mut epsilon = 0f64;
        while let Some((function, ops)) = pending.pop() {
            let ir = module.unit(function.unit);
            for op in ops {
                epsilon = epsilon.max(self.admit_op(ir, op));
                let callee = ir
                    .cast::<Call>(op)
                    .and_then(|call| symbols.lookup(module, function, &call.callee(ir)));
                let callee = callee.filter(|&callee| seen.insert(callee));
                pending.extend(callee.map(|at| (at, module.unit(at.unit).walk(at.op))));
            }
        }
        // One rounding error, cast to a coarser type, becomes an error in that type's last place.
        for inexact in [&mut self.epsilon, &mut self.native_epsilon] {
            *inexact = if *inexact > 0.0 { inexact.max(epsilon) } else { 0.0 };
        }
    }

    /// Gives the precision of the op's results.
    fn admit_op(&mut self, ir: &Ir, op: Op) -> f64 {
        let epsilon =
            coarsest(ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value)));
        if epsilon == 0.0 {
            return 0.0;
        }
        let (flags, is_winograd) = (arith::fastmath(ir, op), linalg::is_winograd(ir.def(op)));
        let inexact = FastMath::REASSOC | FastMath::CONTRACT | FastMath::ARCP | FastMath::AFN;
        if flags.intersects(inexact) || is_reduction(ir, op) && !only_picks(ir, op) || is_winograd {
            self.epsilon = self.epsilon.max(epsilon);
        }
        if ir.is::<tm_tensor::Attention>(op) {
            self.epsilon = self.epsilon.max(epsilon);
        }
        if Elementwise::of(ir, op).is_some_and(|row| row.approximate)
            || complex::is_approximate(ir.def(op))
        {
            self.native_epsilon = self.native_epsilon.max(epsilon);
        }
        let picks_any_zero =
            matches!(combiner(ir, op), Some(Combiner::MaxNumF | Combiner::MinNumF));
        self.ignores_zero_sign |= flags.contains(FastMath::NSZ) || picks_any_zero || is_winograd;
        self.assumes_finite |= flags.intersects(FastMath::NNAN | FastMath::NINF) || is_winograd;
        coarsest(ir.types(ir.results(op)))
    }

    /// Whether `found` will do for `expected`, in data whose typical magnitude is `scale`.
    pub fn accepts(&self, expected: f64, found: f64, scale: f64) -> bool {
        if !expected.is_finite() {
            return self.assumes_finite || expected == found || expected.is_nan() && found.is_nan();
        }
        if expected == 0.0 && found == 0.0 {
            return self.ignores_zero_sign
                || expected.is_sign_negative() == found.is_sign_negative();
        }
        // Half the digits must agree. A sum that cancels has the error of its terms, which are near 1.
        let slack = self.epsilon.sqrt() * expected.abs().max(scale) + 256.0 * self.epsilon;
        self.epsilon > 0.0 && (expected - found).abs() <= slack
    }
}

fn coarsest(types: impl IntoIterator<Item = Type>) -> f64 {
    types
        .into_iter()
        .filter_map(|ty| ty.element().as_lanes().element().float_kind())
        .map(float::epsilon)
        .fold(0.0, f64::max)
}

fn combiner(ir: &Ir, op: Op) -> Option<Combiner> {
    (ir.cast::<vector::Reduction>(op).map(|reduction| reduction.kind(ir)))
        .or_else(|| ir.cast::<vector::MultiReduction>(op).map(|reduction| reduction.kind(ir)))
        .or_else(|| Combiner::of(ir.def(op)))
}

/// Whether a reduction is a minimum or a maximum, which is the same in any order.
fn only_picks(ir: &Ir, op: Op) -> bool {
    let picks =
        |op| combiner(ir, op).is_some_and(|it| !matches!(it, Combiner::Add | Combiner::Mul));
    match ir.cast::<Structured>(op) {
        Some(op) => op.yielded(ir).iter().all(|&value| ir.defining_op(value).is_some_and(picks)),
        None => picks(op),
    }
}

/// Whether it combines many values, in an order that a script may ask to change.
fn is_reduction(ir: &Ir, op: Op) -> bool {
    ir.cast::<Structured>(op).is_some_and(|op| op.iterators(ir).contains(&IteratorType::Reduction))
        || ir.is::<Softmax>(op)
        || ir.is::<scf::Parallel>(op)
        || ir.is::<affine::Parallel>(op)
        || ir.is::<vector::Reduction>(op)
        || ir.is::<vector::MultiReduction>(op)
        || ir.is::<vector::Contract>(op)
        || ir.is::<vector::OuterProduct>(op)
}
