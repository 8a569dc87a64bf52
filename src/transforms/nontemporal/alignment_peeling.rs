//! Non-temporal stores for an elementwise loop along one row, by peeling for alignment.
//!
//! The loop becomes a masked step to the first aligned address, aligned steps, and a masked last
//! one. That moves each element to another lane, so every op must treat all lanes alike. It also
//! aligns the inputs that lie like the output.

use rustc_hash::FxHashSet;

use super::{Versioning, element_bytes, only_write};
use crate::analysis::bounds::{self, Bounds, Term};
use crate::analysis::effects;
use crate::analysis::uniform::is_uniform;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::{self, Transfer, TransferWrite};
use crate::dialects::{affine, machine, memref};
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, Traits, Type, Value, ValueMap, Values};
use crate::target::{CACHE_LINE_BYTES, Target};

/// A loop over the elements of a row, whose trips may be cut anywhere.
struct RowLoop {
    at: scf::For,
    step: i64,
    write: TransferWrite,
    /// The size of an element of the output.
    bytes: i64,
}

/// Gives each suitable loop in `root` a version for large outputs. Says whether it did.
pub fn store_rows(ir: &mut Ir, root: Op, target: &Target, least_bytes: i64) -> bool {
    let loops: Vec<RowLoop> =
        ir.find(root).into_iter().filter_map(|at| RowLoop::of(ir, at)).collect();
    if loops.is_empty() || !target.gains_by_nontemporal_stores() {
        return false;
    }
    let (versioning, mut changed) = (Versioning::new(ir, least_bytes), false);
    for row in loops {
        let Some((nest, copies)) = versioning.version(ir, row.nest(ir), row.write) else {
            continue;
        };
        let at = scf::For(copies.copy_of(row.at.0).unwrap_or(nest));
        let write = TransferWrite(copies.copy_of(row.write.0).expect("the nest holds the write"));
        RowLoop { at, write, ..row }.peel_for_alignment(ir);
        changed = true;
    }
    changed
}

impl RowLoop {
    fn of(ir: &Ir, at: scf::For) -> Option<Self> {
        let (step, write) = (Loop(at.0).axis(ir, 0)?.step.as_static()?, only_write(ir, at)?);
        let row = Self { at, step, write, bytes: element_bytes(ir, write)? };
        let mut moving = FxHashSet::from_iter([at.induction(ir)]);
        for op in ir.body_ops(at.body(ir)) {
            if ir.operands(op).iter().any(|operand| moving.contains(operand)) {
                row.treats_lanes_alike(ir, op, &moving).then_some(())?;
                moving.extend(ir.results(op));
            } else if !ir.regions(op).is_empty() || !effects::is_removable(ir, op) {
                return None;
            }
        }
        (step.checked_mul(row.bytes)? % CACHE_LINE_BYTES == 0).then_some(row)
    }

    /// Whether `op`, which depends on the trip, does to each element what it would do if that
    /// element were in another lane.
    fn treats_lanes_alike(&self, ir: &Ir, op: Op, moving: &FxHashSet<Value>) -> bool {
        let is_row = |ty: Type| {
            ty.element_count() == Some(self.step)
                && ty.shape().last() == Some(&self.step)
                && !ty.is_scalable()
        };
        let is_lanewise = |&value: &Value| {
            if moving.contains(&value) { is_row(ir.ty(value)) } else { is_uniform(ir, value) }
        };
        let is_fixed = |value: &Value| !moving.contains(value);
        if let Some(transfer) = ir.cast::<Transfer>(op) {
            let window = transfer.window(ir);
            let Some((&last, others)) = window.indices.split_last() else { return false };
            let offset = bounds::sum(ir, last) - bounds::sum(ir, self.at.induction(ir));
            let is_fixed_term = |term: &(Term, i64)| matches!(term.0, Term::Value(value) | Term::Dim(value, _) if is_fixed(&value));
            is_row(window.ty)
                && window.map.is_minor_identity()
                && window.is_lanewise(ir)
                && window.in_bounds.iter().all(|&known| known)
                && others.iter().chain([&window.base]).all(is_fixed)
                && offset.terms().iter().all(is_fixed_term)
                && self.ends_with_loop(ir, op, window.mask)
                && (transfer.is_read(ir) || is_lanewise(&transfer.vector(ir)))
        } else if let Some(gather) = ir.cast::<vector::Gather>(op) {
            gather.offsets(ir).iter().chain([&gather.base(ir)]).all(is_fixed)
                && [gather.indices(ir), gather.pass_thru(ir)].iter().all(is_lanewise)
                && self.ends_with_loop(ir, op, Some(gather.mask(ir)))
        } else if ir.is::<vector::CreateMask>(op) {
            ir.users(ir.result(op)).all(|user| {
                ir.is::<Transfer>(user) && Transfer(user).vector(ir) != ir.result(op)
                    || ir
                        .cast::<vector::Gather>(user)
                        .is_some_and(|gather| gather.pass_thru(ir) != ir.result(op))
            })
        } else if ir.is::<affine::Apply>(op) || ir.is::<affine::Min>(op) {
            true
        } else {
            let keeps_lanes = ir.has(op, Traits::ELEMENTWISE)
                || ir.is::<vector::ShapeCast>(op)
                || ir.is::<vector::Broadcast>(op);
            keeps_lanes
                && effects::is_speculatable(ir, op)
                && ir.operands(op).iter().all(is_lanewise)
                && is_row(ir.ty(ir.result(op)))
        }
    }

    /// Whether the lanes that `mask` leaves on are exactly those below the loop's upper bound.
    fn ends_with_loop(&self, ir: &Ir, op: Op, mask: Option<Value>) -> bool {
        let Some(mut bounds) =
            mask.map_or(Some([vector::WHOLE][..].into()), |mask| vector::mask_bounds(ir, mask))
        else {
            return false;
        };
        let on = bounds::sum(
            ir,
            bounds.pop().filter(|&last| last != vector::WHOLE).unwrap_or(self.step.into()),
        );
        let (left, step) = (
            bounds::sum(ir, self.at.upper_bound(ir)) - bounds::sum(ir, self.at.induction(ir)),
            self.step.into(),
        );
        let known = || Bounds::at(ir, op);
        bounds.iter().all(|&bound| bound == vector::WHOLE)
            && known().assuming(left.clone() - self.step).at_most(&step, &on)
            && (known().at_most(&step, &left)
                || known().assuming(step - left.clone()).equal(&on, &left))
    }

    /// The outermost loop that has no work but this one's.
    fn nest(&self, ir: &Ir) -> Op {
        let only_holds = |outer: &Op| {
            let is_work = |&op: &Op| !ir.regions(op).is_empty();
            ir.is::<scf::For>(*outer)
                && ir.results(*outer).is_empty()
                && ir.ops(ir.body(*outer)).filter(is_work).count() == 1
        };
        ir.ancestry(self.at).skip(1).take_while(only_holds).last().unwrap_or(self.at.0)
    }

    fn peel_for_alignment(&self, ir: &mut Ir) {
        use AffineExpr::Dim;
        let (b, bytes) = (&mut ir.before(self.at), self.bytes);
        let (start, end) = (self.at.lower_bound(b), self.at.upper_bound(b));
        let runs = arith::compare(b, start, CmpIPredicate::Slt, end);
        let steps = |b: &mut Builder| {
            let address = self.first_address(b, bytes);
            let to_aligned = (-Dim(0).floor_div(bytes)).modulo(CACHE_LINE_BYTES / bytes);
            let aligned = affine::min(
                b,
                &[Dim(1) + to_aligned, Dim(2)],
                &[address, start.into(), end.into()],
            );
            let last = affine::apply(
                b,
                Dim(0) + (Dim(1) - Dim(0)).floor_div(self.step) * self.step,
                &[aligned, end.into()],
            );
            // One loop of two trips does the first step and the last, which halves their code.
            scf::For::create(b, 0.into(), 2.into(), 1.into(), &[], |b, trip, _| {
                let [from, to] =
                    [[start.into(), last], [aligned, end.into()]].map(|[first, second]| {
                        let (zero, [first, second]) = (
                            arith::index(b, 0),
                            [first, second].map(|index| arith::value_of(b, index)),
                        );
                        let is_first = arith::compare(b, trip, CmpIPredicate::Eq, zero);
                        arith::Select::build(b, is_first, first, second).result(b)
                    });
                let count = affine::sub(b, to.into(), from.into());
                self.step_at(b, from, count)
            });
            scf::For::create(b, aligned, last, self.step.into(), &[], |b, at, _| {
                self.step_at(b, at, vector::WHOLE)
            });
            Values::new()
        };
        scf::If::create(b, runs, &[], steps, |_| Values::new());
        ir.erase(self.at);
    }

    /// The address that the first trip writes to.
    fn first_address(&self, b: &mut Builder, bytes: i64) -> Mixed {
        let mut map = ValueMap::default();
        map.insert(self.at.induction(b), self.at.lower_bound(b));
        for op in b
            .body_ops(self.at.body(b))
            .into_iter()
            .filter(|&op| op != self.write.0)
            .collect::<Vec<_>>()
        {
            b.clone_op(op, &mut map);
        }
        let base = map.get(self.write.base(b));
        let layout = memref::ExtractStridedMetadata::build(b, base);
        let mut element = layout.offset(b);
        for (index, stride) in
            map.get_all(&self.write.indices(b)).into_iter().zip(layout.strides(b))
        {
            let distance = b.value(&arith::MULI, &[index, stride]);
            element = b.value(&arith::ADDI, &[element, distance]);
        }
        let origin = memref::ExtractAlignedPointerAsIndex::build(b, base).aligned_pointer(b);
        affine::apply(
            b,
            AffineExpr::Dim(0) + AffineExpr::Dim(1) * bytes,
            &[origin.into(), element.into()],
        )
    }

    /// The body for `count` elements from `at` on. A whole step is non-temporal.
    fn step_at(&self, b: &mut Builder, at: Value, count: Mixed) -> Values {
        let (mut map, mut moving) =
            (ValueMap::default(), FxHashSet::from_iter([self.at.induction(b)]));
        map.insert(self.at.induction(b), at);
        for op in b.body_ops(self.at.body(b)) {
            let moves = b.operands(op).iter().any(|operand| moving.contains(operand));
            let copy = b.clone_op(op, &mut map);
            moving.extend(b.results(op).iter().filter(|_| moves));
            let ty = match b.cast::<Transfer>(op) {
                Some(transfer) if moves => transfer.vector_type(b),
                _ if moves && b.is::<vector::Gather>(op) => b.ty(b.result(op)),
                _ => continue,
            };
            let mut bounds = vec![vector::WHOLE; ty.rank() - 1];
            bounds.push(count);
            let mask = vector::create_mask(&mut b.before(copy), &bounds, ty.with_element(Type::I1));
            let group =
                vector::own_mask_group(b.def(op)).expect("transfers and gathers take masks");
            b.set_operand_group(copy, group, &[mask]);
            if op == self.write.0 && count == vector::WHOLE {
                machine::set_nontemporal(b, copy);
            }
        }
        Values::new()
    }
}
