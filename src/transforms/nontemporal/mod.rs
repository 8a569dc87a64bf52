//! Non-temporal stores for outputs that are too large for the cache. They save reading each line
//! before it is written, and must be aligned.
//!
//! A loop is versioned on the size of its output. The copy for large ones reaches alignment either
//! by peeling, if it writes one row, or by realigning each row in registers, if it writes several.

mod alignment_peeling;
mod realignment;

use rustc_hash::FxHashSet;

pub use self::alignment_peeling::store_rows;
pub use self::realignment::store_tiles;
use crate::analysis::effects;
use crate::analysis::self_overlap::SelfOverlap;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::TransferWrite;
use crate::dialects::{scf, shaped};
use crate::ir::{Access, Ir, Op, Point, Value, ValueMap};

/// In shorter rows, most cache lines would be shared with the edges.
const SHORTEST_ROW_BYTES: i64 = 1024;

/// Decides which writes of one function are non-temporal.
struct Versioning {
    /// The buffers that the function reads, which are better left in the cache.
    read: FxHashSet<Value>,
    least_bytes: i64,
}

impl Versioning {
    fn new(ir: &Ir, least_bytes: i64) -> Self {
        let reads = effects::effects(ir, ir.root()).filter(|it| it.access.contains(Access::READ));
        let read = reads.filter_map(|it| Some(effects::root_buffer(ir, it.buffer?))).collect();
        Self { read, least_bytes }
    }

    /// Gives `nest` a copy that runs when the buffer of `write` is large, unless it never is.
    fn version(&self, ir: &mut Ir, nest: Op, write: TransferWrite) -> Option<(Op, ValueMap)> {
        let output = effects::root_buffer(ir, write.base(ir));
        let (ty, bytes) = (ir.ty(output), element_bytes(ir, write)?);
        let limits = [self.least_bytes / bytes, SHORTEST_ROW_BYTES / bytes];
        let is_small =
            |size: Option<i64>, least| size.is_some_and(|size| (0..least).contains(&size));
        if self.read.contains(&output)
            || !ty.is_ranked()
            || ir.is_defined_in(output, nest)
            || is_small(ty.element_count(), limits[0])
            || is_small(ty.shape().last().copied(), limits[1])
        {
            return None;
        }
        let b = &mut ir.before(nest);
        let sizes = shaped::dims(b, output);
        let sizes = arith::values_of(b, &sizes);
        let count =
            sizes.iter().copied().reduce(|all, size| b.value(&arith::MULI, &[all, size]))?;
        let tests = [(count, limits[0]), (*sizes.last()?, limits[1])]
            .map(|(size, least)| arith::compare(b, size, CmpIPredicate::Sge, least));
        let (is_large, mut copies) = (b.value(&arith::ANDI, &tests), ValueMap::default());
        let branch = scf::If::build(b, is_large, &[]);
        let ends =
            [0, 1].map(|side| b.fill_region(branch, side, &[], |b, _| scf::Yield::build(b, &[])));
        let copy = ir.before(ends[0]).clone_op(nest, &mut copies);
        ir.insert(nest, Point::Before(ends[1].0));
        let least = self.least_bytes >> 10;
        ir.remark(nest, || format!("non-temporal stores for an output of {least} KiB or more"));
        Some((copy, copies))
    }
}

/// The one write of loop `at`, if its rows are contiguous and nothing else there may touch them.
fn only_write(ir: &Ir, at: scf::For) -> Option<TransferWrite> {
    let mut writes = ir.ops(at.body(ir)).filter_map(|op| ir.cast::<TransferWrite>(op));
    let write = writes.next().filter(|_| ir.results(at).is_empty() && writes.next().is_none())?;
    let base = write.base(ir);
    let overlaps = |effect: effects::Effect| effect.op != write.0 && effect.may_touch(ir, base);
    let has_rows = ir.ty(base).strided()?.strides.last() == Some(&1)
        && SelfOverlap::of(ir, base) == SelfOverlap::None;
    (has_rows && !effects::effects(ir, at).any(overlaps)).then_some(write)
}

fn element_bytes(ir: &Ir, write: TransferWrite) -> Option<i64> {
    let bits = ir.ty(write.base(ir)).element().bits()?;
    (bits >= 8 && bits.is_power_of_two()).then_some(i64::from(bits / 8))
}
