//! Which part of an operand's dim a tile of the loops touches.

use crate::analysis::bounds::{self, is_multiple_of};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::{self, Const, Dim};
use crate::ir::{Builder, Mixed};

/// A run of positions along one loop or dim.
#[derive(Clone, Copy)]
pub struct Cut {
    pub offset: Mixed,
    pub size: Mixed,
}

impl Cut {
    pub fn first(size: Mixed) -> Self {
        Self { offset: 0.into(), size }
    }
}

/// A tile: for each loop its run, or `None` for all of it.
pub type Cuts = [Option<Cut>];

/// How one dim of an operand is indexed by the loops.
#[derive(Clone)]
pub enum Reach {
    /// Each point may touch all of it.
    Whole,
    Index(AffineExpr),
    /// Position `i` touches `size + halo` elements from `i * size` on.
    Blocks {
        along: usize,
        size: Mixed,
        halo: i64,
        may_end_early: bool,
    },
    /// Position `i` touches element `i / size`.
    BlockOf {
        along: usize,
        size: Mixed,
    },
    /// Position `i` touches element `i - low`, if there is one.
    Inside {
        along: usize,
        low: Mixed,
    },
}

impl Reach {
    pub fn along(dim: usize) -> Self {
        Self::Index(Dim(dim))
    }

    /// The loop that runs along this dim, element for element.
    pub fn as_loop(&self) -> Option<usize> {
        if let Self::Index(index) = self { index.as_dim() } else { None }
    }

    pub fn depends_on(&self, dim: usize) -> bool {
        match self {
            Self::Whole => false,
            Self::Index(index) => index.uses_dim(dim),
            Self::Blocks { along, .. }
            | Self::BlockOf { along, .. }
            | Self::Inside { along, .. } => *along == dim,
        }
    }

    pub fn is_cut(&self, cuts: &Cuts) -> bool {
        (0..cuts.len()).any(|dim| cuts[dim].is_some() && self.depends_on(dim))
    }

    /// Whether the op, with the same map, can index a slice as it did the whole. That needs a
    /// rising, linear index.
    pub fn survives_slicing(&self) -> bool {
        let Self::Index(index) = self else { return true };
        let sum = index.linear();
        sum.constant >= 0
            && sum.terms().iter().all(|(atom, factor)| atom.as_dim().is_some() && *factor > 0)
    }

    /// The loop that runs along this dim in packed tiles, or through them.
    pub fn as_packed_loop(&self) -> Option<usize> {
        match *self {
            Self::Blocks { along, halo: 0, .. } | Self::BlockOf { along, .. } => Some(along),
            _ => None,
        }
    }

    /// The run that a tile touches, of a dim of size `length`. `points` is the tile with the whole
    /// loops spelt out.
    pub fn run(&self, b: &mut Builder, points: &[Cut], length: Mixed) -> Cut {
        match *self {
            Self::Whole => Cut::first(length),
            Self::Index(Dim(along)) => points[along],
            Self::Index(ref index) => linear_run(b, index, points, length),
            Self::Blocks { along, size, halo, may_end_early } => {
                let operands = [points[along].offset, points[along].size, size, length];
                let (start, span) = (Dim(0) * Dim(2), Dim(1) * Dim(2) + halo);
                let limits = [span, Dim(3) - start.clone()];
                let size = affine::min(b, &limits[..1 + usize::from(may_end_early)], &operands);
                Cut { offset: affine::apply(b, start, &operands), size: at_least_zero(b, size) }
            }
            Self::BlockOf { along, size } => {
                let Cut { offset, size: length } = points[along];
                let operands = [offset, length, size, within_block(b, offset, size)];
                Cut {
                    offset: affine::apply(b, Dim(0).floor_div(Dim(2)), &operands),
                    size: affine::apply(b, (Dim(3) + Dim(1)).ceil_div(Dim(2)), &operands),
                }
            }
            Self::Inside { along, low } => {
                let operands = [points[along].offset, points[along].size, low];
                let offset = clamped(b, Dim(0) - Dim(2), &operands, length);
                let end = clamped(b, Dim(0) + Dim(1) - Dim(2), &operands, length);
                Cut { offset, size: affine::sub(b, end, offset) }
            }
        }
    }
}

/// How far `offset` lies past the start of its block of `size`.
pub fn within_block(b: &mut Builder, offset: Mixed, size: Mixed) -> Mixed {
    if is_multiple_of(b, offset, size) {
        return 0.into();
    }
    affine::apply(b, Dim(0).modulo(Dim(1)), &[offset, size])
}

/// The op adds the index's constant itself, so the run starts without it.
fn linear_run(b: &mut Builder, index: &AffineExpr, points: &[Cut], length: Mixed) -> Cut {
    let (offsets, sizes): (Vec<_>, Vec<_>) =
        points.iter().map(|cut| (cut.offset, cut.size)).unzip();
    let last: Vec<AffineExpr> = (0..points.len()).map(|dim| Dim(dim) - 1).collect();
    let offset = affine::apply(b, index.clone() - index.linear().constant, &offsets);
    let size = affine::apply(b, index.with_dims(&last) + 1, &sizes);
    let (mut offset, mut size) = (offset, at_least_zero(b, size));
    // An op with no points, such as one with an empty window, says nothing of its operands' sizes.
    let may_be_empty = |dim: usize| index.uses_dim(dim) && !bounds::at_most(b, 1, sizes[dim]);
    if index.linear().terms().len() > 1 && (0..points.len()).any(may_be_empty) {
        offset = affine::min(b, &[Dim(0), Dim(1)], &[offset, length]);
        size = affine::min(b, &[Dim(0), Dim(1) - Dim(2)], &[size, length, offset]);
    }
    // MLIR checks a static size against the first point even if there is none.
    Cut {
        offset,
        size: if sizes.contains(&0.into()) { arith::value_of(b, size).into() } else { size },
    }
}

/// A size worked out from others is negative if one of those is empty.
pub fn at_least_zero(b: &mut Builder, size: Mixed) -> Mixed {
    if bounds::is_nonnegative(b, &bounds::sum(b, size)) {
        return size;
    }
    affine::max(b, &[Dim(0), Const(0)], &[size])
}

/// `expr`, kept between 0 and `limit`.
pub fn clamped(b: &mut Builder, expr: AffineExpr, operands: &[Mixed], limit: Mixed) -> Mixed {
    let value = affine::apply(b, expr, operands);
    let value = at_least_zero(b, value);
    affine::min(b, &[Dim(0), Dim(1)], &[value, limit])
}
