//! What a handle can tell about the iterations of a loop or a structured op.

use super::Handle;
use crate::analysis::bounds::{self, Bounds, Sum, Term};
use crate::analysis::dependence::{self, ElementAccess};
use crate::analysis::reduction::{self, Reduction};
use crate::diagnostic::{Error, Result};
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::{Axis, Loop};
use crate::ir::{DYNAMIC, Ir, Op, Value};

impl Handle {
    /// Whether a structured op has no reduction loop, or a loop is one that `parallelize` accepts.
    pub fn is_parallel(&self) -> Result<bool> {
        self.ask(|ir, op| match ir.cast::<Structured>(op) {
            Some(op) => op.loops_of(ir, IteratorType::Reduction).is_empty(),
            None => dependence::is_parallel(ir, op),
        })
    }

    /// Whether the iterations of a structured op or a loop share only reductions that allow another
    /// order: all but float sums and products do, and those under `reassoc` or in a named
    /// contraction.
    pub fn may_reorder(&self) -> Result<bool> {
        self.ask(|ir, op| match (ir.cast(op), ir.cast(op)) {
            (Some(op), _) => structured_may_reorder(ir, op),
            (_, Some(op)) => loop_may_reorder(ir, op),
            _ => false,
        })
    }

    /// The trip count of each loop of a structured op, or of a loop itself, where it is constant.
    pub fn extents(&self) -> Result<Vec<Option<i64>>> {
        let exact = |extent: Extent| extent.most.filter(|_| extent.is_exact);
        Ok(self.all_extents()?.into_iter().map(exact).collect())
    }

    /// Upper bounds on the [`extents`](Self::extents), where any is known.
    pub fn max_extents(&self) -> Result<Vec<Option<i64>>> {
        Ok(self.all_extents()?.into_iter().map(|extent| extent.most).collect())
    }

    fn all_extents(&self) -> Result<Vec<Extent>> {
        self.ask(|ir, op| {
            let message = || format!("`{}` is neither a structured op nor a loop", ir.name(op));
            Extent::all(ir, op).ok_or_else(|| ir.error(op, message()))
        })?
    }

    /// By how many elements a scalar load or store moves in each step of the loop `around` it, if
    /// it stays put or moves evenly along the last dim.
    pub fn stride_along(&self, around: &Self) -> Result<Option<i64>> {
        let target = around.ask_as("a loop", |_, target: Loop| target)?;
        if !around.encloses(self)? {
            return Err(Error::new("the access is not in that loop"));
        }
        self.ask_as("a scalar load or store", |ir, access| stride(ir, access, target))
    }
}

fn allows_reordering(ir: &Ir, running: Value, reduction: Option<Reduction>) -> bool {
    reduction.is_some_and(|reduction| reduction.is_reorderable(ir, ir.ty(running)))
}

fn structured_may_reorder(ir: &Ir, op: Structured) -> bool {
    let mut running = ir.arguments(op.body(ir))[op.input_count(ir)..].iter().enumerate();
    op.may_reassociate(ir)
        || op.loops_of(ir, IteratorType::Reduction).is_empty()
        || running.all(|(position, &value)| {
            op.overwrites(ir, op.input_count(ir) + position)
                && op.indexing_maps(ir)[op.input_count(ir) + position].is_permutation()
                || allows_reordering(
                    ir,
                    value,
                    reduction::in_block(ir, value, op.body(ir), position),
                )
        })
}

fn loop_may_reorder(ir: &Ir, target: Loop) -> bool {
    let Ok(independence) = dependence::independence(ir, target) else { return false };
    let carried =
        |(position, &value)| allows_reordering(ir, value, reduction::carried(ir, target, position));
    let in_memory = independence.cells.iter().flat_map(|cell| &cell.accesses);
    let mut stored = in_memory.filter_map(|&access| ElementAccess(access).stored(ir));
    let is_exact = |op| {
        Combiner::of(ir.def(op)).is_some_and(|kind| !matches!(kind, Combiner::Add | Combiner::Mul))
    };
    let allows = |op| is_exact(op) || arith::fastmath(ir, op).contains(FastMath::REASSOC);
    !target.is_sequential(ir)
        || target.iter_args(ir).iter().enumerate().all(carried)
            && stored.all(|value| {
                !ir.ty(value).element().is_float() || ir.defining_op(value).is_some_and(allows)
            })
}

fn stride(ir: &Ir, access: ElementAccess, target: Loop) -> Option<i64> {
    let (axis, (memref, subscripts)) = (target.axis(ir, 0)?, access.place(ir));
    let (subscripts, induction) = (bounds::of_map(ir, &subscripts), Term::Value(axis.induction));
    let is_even = |subscript: &Sum| {
        subscript.terms().iter().all(|(term, _)| *term == induction || is_fixed(ir, term, target))
    };
    if ir.is_defined_in(memref, target) || !subscripts.iter().all(is_even) {
        return None;
    }
    let factors: Vec<i64> =
        subscripts.iter().map(|subscript| subscript.factor(&induction)).collect();
    match factors.split_last() {
        Some((_, outer)) if outer.iter().any(|&factor| factor != 0) => None,
        None | Some((0, _)) => Some(0),
        Some((factor, _)) => {
            let apart =
                ir.ty(memref).strided()?.strides.pop().filter(|&stride| stride != DYNAMIC)?;
            factor.checked_mul(axis.step.as_static()?)?.checked_mul(apart)
        }
    }
}

/// Whether `term` is the same in each iteration of `target`, at a given point of its inner loops.
fn is_fixed(ir: &Ir, term: &Term, target: Loop) -> bool {
    match term {
        Term::Vscale => true,
        Term::Dim(shaped, _) => !ir.is_defined_in(*shaped, target),
        Term::Value(value) if Axis::of(ir, *value).is_some() => {
            !target.inductions(ir).contains(value)
        }
        Term::Value(value) => !ir.is_defined_in(*value, target),
        Term::Nonlinear(_, both) => {
            both.0.terms().iter().chain(both.1.terms()).all(|(term, _)| is_fixed(ir, term, target))
        }
    }
}

/// What is known of a trip count.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub most: Option<i64>,
    pub is_exact: bool,
}

impl Extent {
    /// One for each loop of a structured op or each axis of a loop.
    pub fn all(ir: &Ir, op: Op) -> Option<Vec<Self>> {
        let known = Bounds::at(ir, op);
        if let Some(op) = ir.cast::<Structured>(op) {
            let of_dim = |(shaped, dim)| {
                let size = bounds::dim(ir, shaped, dim);
                Self { most: known.upper(&size), is_exact: known.constant(&size).is_some() }
            };
            return Some(op.loop_sources(ir).into_iter().map(of_dim).collect());
        }
        let op = ir.cast::<Loop>(op)?;
        let of_axis = |position| Self::of_axis(ir, &known, &op.axis(ir, position)?);
        Some((0..op.rank(ir)).map(|position| of_axis(position).unwrap_or_default()).collect())
    }

    fn of_axis(ir: &Ir, known: &Bounds, axis: &Axis) -> Option<Self> {
        let step = axis.step.as_static().filter(|&step| step > 0)?;
        let trips = |length: i64| (length.max(0) as u64).div_ceil(step as u64) as i64;
        let (starts, ends) = (bounds::of_map(ir, &axis.lower), bounds::of_map(ir, &axis.upper));
        let lengths: Vec<_> = (starts.iter())
            .flat_map(|start| ends.iter().map(move |end| end.clone() - start.clone()))
            .collect();
        let most = lengths.iter().filter_map(|length| known.upper(length)).min()?;
        let reaches = |length| known.lower(length).map(trips) >= Some(trips(most));
        Some(Self { most: Some(trips(most)), is_exact: lengths.iter().all(reaches) })
    }
}
