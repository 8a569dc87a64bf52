//! Scalar replacement: elements that loops use over and over become values.

use super::cells::forward_stores;
use super::domain::{isolate, mentions};
use super::place::Place;
use super::{Counted, carry_cells, is_if, legalize};
use crate::analysis::bounds::{self, Sum};
use crate::analysis::dependence::{Dependences, ElementAccess};
use crate::analysis::self_overlap::SelfOverlap;
use crate::analysis::{effects, reduction};
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::dialects::{arith, memref};
use crate::ir::{Builder, Ir, Op, Value, Values};
use crate::transforms::materialize::build_sums;

/// How many elements of one block are remembered at a time, which keeps long blocks linear.
const MOST_REMEMBERED: usize = 96;

/// Replaces by values each `memref.alloca` that `root` uses, if it is only loaded and stored, at
/// constant subscripts. That is how C front ends write variables. Says whether there was one.
pub fn promote_scalars(ir: &mut Ir, root: Op) -> bool {
    let used = ir.find::<ElementAccess>(root).into_iter().map(|access| access.place(ir).0);
    let mut buffers: Vec<Value> =
        used.filter(|&it| ir.defined_by::<memref::Alloca>(it).is_some()).collect();
    buffers.sort_unstable();
    buffers.dedup();
    buffers.into_iter().filter_map(|buffer| promote(ir, buffer)).count() > 0
}

fn promote(ir: &mut Ir, buffer: Value) -> Option<()> {
    let (alloca, ty) = (ir.defining_op(buffer)?, ir.ty(buffer));
    let block =
        ir.block_of(alloca).filter(|_| ty.layout().is_none() && ty.element().is_scalar())?;
    let is_plain = |op| is_if(ir, op) || ir.cast::<Loop>(op).is_some_and(|it| it.is_sequential(ir));
    let mut cells = std::collections::BTreeMap::<Vec<i64>, Vec<Op>>::new();
    for user in ir.users(buffer) {
        let ((memref, subscripts), top) =
            (ir.cast::<ElementAccess>(user)?.place(ir), ir.ancestor_in(block, user)?);
        let mut around = ir.ancestry(user).skip(1).take_while(|&op| ir.contains(top, op));
        (memref == buffer && around.all(is_plain)).then_some(())?;
        let subscripts = bounds::of_map(ir, &subscripts).into_iter().zip(ty.shape());
        let known = subscripts.map(|(at, &size)| at.as_const().filter(|at| (0..size).contains(at)));
        cells.entry(known.collect::<Option<_>>()?).or_default().push(user);
    }
    for mut accesses in cells.into_values() {
        accesses.sort_by(|&one, &other| source_order(ir, one, other));
        let unset = arith::zero(&mut ir.before(alloca), ty.element());
        forward_stores(ir, block, &accesses, unset, false);
    }
    ir.erase(alloca);
    Some(())
}

fn source_order(ir: &Ir, one: Op, other: Op) -> std::cmp::Ordering {
    let siblings =
        ir.ancestry(one).find_map(|op| Some((op, ir.ancestor_in(ir.block_of(op)?, other)?)));
    match siblings {
        Some((left, right)) if left != right => {
            ir.is_before(right, left).cmp(&ir.is_before(left, right))
        }
        // In two branches of one `if`, or the same op.
        Some((branch, _)) => {
            let side = |op| {
                ir.regions(branch).iter().position(|&region| {
                    ir.entry(region).is_some_and(|block| ir.ancestor_in(block, op).is_some())
                })
            };
            side(one).cmp(&side(other))
        }
        None => std::cmp::Ordering::Equal,
    }
}

/// In each loop at or in `root`: forwards stores to loads and drops those that are overwritten,
/// carries the elements that every trip updates, and those that one trip leaves for the next.
pub fn scalar_replace(ir: &mut Ir, root: Op) -> Result<bool> {
    let mut changed = false;
    for op in ir.walk(root) {
        let Some(target) = ir.follow(op).pop().and_then(|op| Counted::already(ir, op)) else {
            continue;
        };
        let before = ir.op_count();
        let found = ir.transaction(|ir| target.check_dependences(ir, |_, _| Ok(())));
        changed |= forward_in_block(ir, target);
        if found.is_err() {
            continue;
        }
        let cells = reduction::all_cells(ir, target.0, &Dependences::of_known(ir, target.0));
        let mut target = carry_cells(ir, target, &cells);
        while let Some(pair) = recurrence(ir, target) {
            target = carry_recurrence(ir, target, pair)?;
        }
        changed |= ir.op_count() != before;
    }
    Ok(changed)
}

/// An element whose value is known.
struct Known {
    memref: Value,
    subscripts: Vec<Sum>,
    value: Value,
    /// Its last store, if nothing can have read that yet.
    unread: Option<Op>,
}

impl Known {
    fn may_be(&self, ir: &Ir, memref: Value, subscripts: &[Sum]) -> bool {
        if self.memref != memref {
            return effects::may_alias(ir, self.memref, memref);
        }
        let differs = |(one, other): (&Sum, &Sum)| one.terms() == other.terms() && one != other;
        SelfOverlap::of(ir, memref) != SelfOverlap::None
            || !self.subscripts.iter().zip(subscripts).any(differs)
    }
}

fn forward_in_block(ir: &mut Ir, target: Counted) -> bool {
    let (mut known, mut changed): (Vec<Known>, _) = (vec![], false);
    for op in ir.body_ops(target.body(ir)) {
        let Some(access) = ir.cast::<ElementAccess>(op) else {
            for effect in effects::effects(ir, op) {
                known.retain(|it| !(effect.changes_memory() && effect.may_touch(ir, it.memref)));
                let read = known.iter_mut().filter(|it| effect.may_touch(ir, it.memref));
                read.for_each(|it| it.unread = None);
            }
            continue;
        };
        let (memref, subscripts) = access.place(ir);
        let (subscripts, stored) = (bounds::of_map(ir, &subscripts), access.stored(ir));
        let same = known.iter().find(|it| it.memref == memref && it.subscripts == subscripts);
        match (stored, same) {
            (None, Some(same)) => {
                ir.replace(op, &[same.value]);
                changed = true;
                continue;
            }
            (None, None) => {
                let read = known.iter_mut().filter(|it| it.unread.is_some());
                read.filter(|it| it.may_be(ir, memref, &subscripts))
                    .for_each(|it| it.unread = None);
            }
            (Some(_), _) => {
                if let Some(dead) = same.and_then(|same| same.unread) {
                    ir.erase(dead);
                    changed = true;
                }
                known.retain(|it| !it.may_be(ir, memref, &subscripts));
            }
        }
        if known.len() == MOST_REMEMBERED {
            known.remove(0);
        }
        let value = stored.unwrap_or_else(|| ir.result(op));
        known.push(Known { memref, subscripts, value, unread: stored.map(|_| op) });
    }
    changed
}

/// A load and a store in the body, where the load gets what the store wrote one trip before.
fn recurrence(ir: &Ir, target: Counted) -> Option<[ElementAccess; 2]> {
    let (induction, step) = (target.induction(ir), target.range(ir).step.as_static()?);
    let direct: Vec<ElementAccess> = ir.ops(target.body(ir)).filter_map(|op| ir.cast(op)).collect();
    let next_place = |load: ElementAccess| {
        let place = Place::of(ir, load, true);
        let advance = |sum: &Sum| {
            let (factor, rest) = isolate(sum, induction)?;
            let is_fixed = !mentions(&rest, |value| ir.is_defined_in(value, target));
            is_fixed.then_some(sum.clone() + factor.checked_mul(step)?)
        };
        let sums = place.sums(ir);
        let next = sums.iter().map(advance).collect::<Option<Vec<Sum>>>()?;
        let is_plain = SelfOverlap::of(ir, place.memref) == SelfOverlap::None
            && !ir.is_defined_in(place.memref, target);
        (is_plain && next != sums).then_some((place.memref, next))
    };
    let (stores, loads): (Vec<_>, Vec<_>) = direct.iter().partition(|it| it.stored(ir).is_some());
    loads.into_iter().find_map(|load: ElementAccess| {
        let next = next_place(load)?;
        let store = stores.iter().copied().find(|&store: &ElementAccess| {
            let place = Place::of(ir, store, true);
            (place.memref, place.sums(ir)) == next
        })?;
        let dependences = Dependences::of_known(ir, target.0);
        let own = dependences.accesses().iter().find(|access| access.op == load.0)?;
        let mut others = dependences.accesses().iter().filter(|access| access.op != store.0);
        (!others.any(|other| dependences.may_follow(other, own))).then_some([load, store])
    })
}

fn carry_recurrence(ir: &mut Ir, target: Counted, pair: [ElementAccess; 2]) -> Result<Counted> {
    let ([load, store], range) = (pair, target.range(ir));
    target.run_only_with_trips(ir);
    let (place, induction) = (Place::of(ir, load, target.is_affine(ir)), target.induction(ir));
    let b = &mut ir.before(target);
    let start = range.start(b);
    let at_start = |sum: &Sum| {
        let (factor, rest) = isolate(sum, induction).expect("`recurrence` has shown that");
        rest + bounds::sum(b, start) * factor
    };
    let first: Vec<Sum> = place.sums(b).iter().map(at_start).collect();
    let first = Place { subscripts: build_sums(b, &first).normalized(b), ..place }.load(b);
    let next = |b: &mut Builder, held: &[Value]| -> Values {
        b.replace(load, held);
        store.stored(b).into_iter().collect()
    };
    let carrying = target.with_more_iter_args(ir, &[first], next);
    legalize(ir, carrying)?;
    Ok(Counted(carrying))
}
