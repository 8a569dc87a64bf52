//! What a handle can tell about the iterations of a loop or a structured op.

use rustc_hash::FxHashSet;

use super::Handle;
use crate::analysis::bounds::{self, Bounds};
use crate::analysis::dependence::{self, Dependence, Dependences, DistanceVector, ElementAccess};
use crate::analysis::recurrence::Recurrence;
use crate::analysis::{lookups, reorder};
use crate::diagnostic::{Error, Result};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op, OpRef};
use crate::transforms::loops::Range;
use crate::transforms::overlap;

/// Two accesses that may touch one element, `from` before `to`.
pub struct LoopDependence {
    /// `"flow"` from a write to a read, `"anti"` from a read to a write, or `"output"`.
    pub kind: &'static str,
    /// The access that runs first.
    pub from: Handle,
    /// The access that runs second.
    pub to: Handle,
    /// The loops around both, outermost first.
    pub loops: Vec<Handle>,
    /// For each loop, `"<"` if `to` runs in a later iteration, `"="`, `">"`, `"<="`, `">="` or `"*"`.
    pub directions: Vec<&'static str>,
    /// For each loop, how many iterations later `to` runs, if that is a constant.
    pub distances: Vec<Option<i64>>,
}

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
        self.ask(reorder::may_reorder)
    }

    /// The kind of recurrence that a structured op or a loop is, if it is one with a fast form.
    pub fn recurrence(&self) -> Result<Option<&'static str>> {
        self.ask(|ir, op| Recurrence::of(ir, op).map(Recurrence::name))
    }

    /// For each look-up in the body of a structured op, the loops behind each of its subscripts.
    pub fn lookups(&self) -> Result<Vec<Vec<Vec<usize>>>> {
        self.ask(|ir, op| ir.cast(op).map_or(vec![], |op| lookups::loops_of_lookups(ir, op)))
    }

    /// For each loop of a structured op, or a loop itself, the constants by which its maps and its body divide it.
    pub fn divisors(&self) -> Result<Vec<Vec<i64>>> {
        let all = self.ask(lookups::divisors)?;
        Ok(all.into_iter().map(Vec::from_iter).collect())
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
        self.ask_as("a scalar load or store", |ir, access| dependence::stride(ir, access, target))
    }

    /// Whether the subscripts of a scalar load or store, or the bounds of a loop, are computed from
    /// the variable of the loop `around` it.
    pub fn varies_with(&self, around: &Self) -> Result<bool> {
        let outer = around.ask_as("a loop", |_, target: Loop| target)?;
        if !around.encloses(self)? {
            return Ok(false);
        }
        self.ask(|ir, op| {
            let mut pending = match (ir.cast::<Loop>(op), ir.cast::<ElementAccess>(op)) {
                (Some(inner), _) => inner.bound_operands(ir).to_vec(),
                (_, Some(access)) => access.place(ir).1.normalized(ir).operands.to_vec(),
                _ => ir.needs(op),
            };
            let mut seen = FxHashSet::default();
            while let Some(value) = pending.pop() {
                if ir.home(value) == Some(outer.body(ir)) && ir.defining_op(value).is_none() {
                    return true;
                }
                let source = ir.defining_op(value).filter(|&it| ir.contains(outer, it));
                pending.extend(
                    source.filter(|&it| seen.insert(it)).into_iter().flat_map(|it| ir.needs(it)),
                );
            }
            false
        })
    }

    /// Whether the op lies in the copy that a verb has kept for buffers that overlap.
    pub fn is_fallback(&self) -> Result<bool> {
        self.ask(overlap::is_fallback)
    }

    /// The dependences in a loop, one for each pair of accesses and each loop that may carry it.
    pub fn dependences(&self) -> Result<Vec<LoopDependence>> {
        let unit = self.only()?.unit;
        let handle = |op| self.with([OpRef { unit, op }]);
        self.ask_as("a loop", |ir, target: Loop| {
            let describe = |vector: DistanceVector| {
                let Dependence { first, second } = vector.dependence;
                let loops = vector.inductions.iter().filter_map(|&it| ir.owner(it));
                LoopDependence {
                    kind: match (first.writes, second.writes) {
                        (true, true) => "output",
                        (true, false) => "flow",
                        (false, _) => "anti",
                    },
                    from: handle(first.op),
                    to: handle(second.op),
                    loops: loops.map(handle).collect(),
                    directions: vector.distances.iter().map(|it| it.direction()).collect(),
                    distances: (vector.distances.iter())
                        .map(|it| it.least.filter(|_| it.least == it.most))
                        .collect(),
                }
            };
            Ok(Dependences::of(ir, target)?.vectors().into_iter().map(describe).collect())
        })?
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
        let of_axis = |position| {
            let (least, most) = Range::from(op.axis(ir, position)?).trips(ir, op.0)?;
            Some(Self { most: Some(most), is_exact: least == most })
        };
        Some((0..op.rank(ir)).map(|position| of_axis(position).unwrap_or_default()).collect())
    }
}
