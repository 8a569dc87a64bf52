//! What a handle can tell about the iterations of a loop or a structured op.

use super::Handle;
use crate::analysis::bounds::{self, Bounds};
use crate::analysis::dependence::{self};
use crate::analysis::reorder;
use crate::diagnostic::{Error, Result};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op};
use crate::transforms::loops::Range;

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
