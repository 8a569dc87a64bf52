//! Tensors that are cheaper to make again than to copy are made anew for each op that writes them.

use rustc_hash::FxHashMap;

use super::expand::filled;
use crate::analysis::effects;
use crate::dialects::linalg::{self, Structured};
use crate::dialects::shaped::Window;
use crate::dialects::{arith, tensor, vector};
use crate::ir::{Attr, Ir, Mixed, Op, Use, Value, ValueMap};
use crate::transforms::bufferize::insertion::before;
use crate::transforms::bufferize::timeline::is_branching;

/// A splat with more elements than this is filled at run time, and not stored in the program.
const LARGEST_STORED_SPLAT: i64 = 1 << 16;

pub fn make_private(ir: &mut Ir) {
    for op in ir.walk(ir.root()) {
        refill(ir, op);
    }
    let mut empties = ir.find::<tensor::Empty>(ir.root());
    while let Some(empty) = empties.pop() {
        empties.extend(shrink(ir, empty));
        split(ir, empty);
    }
}

/// Gives each op that updates a splat constant, or a filled empty tensor, a fill of its own.
fn refill(ir: &mut Ir, op: Op) -> Option<()> {
    let uniform = *ir.results(op).first().filter(|&&result| ir.ty(result).is_tensor())?;
    let (ty, splat) =
        (ir.ty(uniform), ir.constant(uniform).and_then(|constant| constant.splat_bits()));
    let fill = ir.cast::<Structured>(op).filter(|_| *ir.def(op) == linalg::FILL);
    let empty = fill.and_then(|fill| ir.defined_by::<tensor::Empty>(fill.inits(ir)[0]));
    let remake = |ir: &mut Ir, user: Op| -> Option<Value> {
        let b = &mut before(ir, user);
        if let Some(bits) = splat {
            let (value, dest) = (
                arith::constant(b, Attr::from_bits(bits, ty.element())),
                tensor::Empty::build(b, &[], ty),
            );
            let dest = dest.result(b);
            return Some(filled(b, value, dest));
        }
        let mut map = ValueMap::default();
        b.clone_op(empty?, &mut map);
        b.clone_op(op, &mut map);
        Some(map.get(uniform))
    };
    let is_private =
        ir.single_user(uniform).is_some_and(|user| ir.block_of(user) == ir.block_of(op));
    (splat.is_some() || (empty.is_some() && !is_private)).then_some(())?;
    let mut remade: FxHashMap<Op, Value> = FxHashMap::default();
    for used in sorted_uses(ir, uniform) {
        if effects::may_update(ir, used) {
            let anchor = anchor(ir, used.op, op);
            let shared = remade.get(&anchor).copied().filter(|_| anchor != used.op);
            let own = shared.or_else(|| remake(ir, anchor))?;
            remade.insert(anchor, own);
            ir.set_operand(used, own);
        }
    }
    if splat.is_some() && ty.element_count().is_none_or(|count| count > LARGEST_STORED_SPLAT) {
        let own = remake(ir, op)?;
        ir.replace_uses(uniform, own);
    }
    Some(())
}

fn sorted_uses(ir: &Ir, value: Value) -> Vec<Use> {
    let mut uses = ir.uses(value).to_vec();
    uses.sort_unstable_by_key(|used| (used.op, used.index));
    uses
}

/// Where to make again the result of `maker` for `user`: before the branches around the user, so
/// that all of them can work in one buffer.
fn anchor(ir: &Ir, user: Op, maker: Op) -> Op {
    let is_crossed = |&op: &Op| {
        let is_mask = ir.is::<vector::Mask>(op);
        (is_branching(ir, op) || is_mask) && !ir.contains(op, maker)
    };
    ir.ancestry(user).skip(1).take_while(is_crossed).last().unwrap_or(user)
}

/// Turns each slice of `empty` into a smaller empty tensor, and gives those.
fn shrink(ir: &mut Ir, empty: tensor::Empty) -> Vec<tensor::Empty> {
    let uses = sorted_uses(ir, empty.result(ir));
    let slices: Vec<Window> = uses.into_iter().filter_map(|used| ir.cast(used.op)).collect();
    let smaller = |slice: Window| {
        let (sizes, ty) = (Mixed::split(&slice.slice(ir).sizes).1, ir.ty(ir.result(slice)));
        let smaller = tensor::Empty::build(&mut ir.before(slice), &sizes, ty);
        ir.replace_with(slice, smaller);
        smaller
    };
    slices.into_iter().map(smaller).collect()
}

/// Gives each user of `empty` its own, so that none is shared between iterations or threads.
fn split(ir: &mut Ir, empty: tensor::Empty) {
    let mut copies: FxHashMap<Op, Value> = FxHashMap::default();
    let mut heirs = vec![];
    for used in sorted_uses(ir, empty.result(ir)) {
        let anchor = anchor(ir, used.op, empty.0);
        let shared = copies.get(&anchor).copied().filter(|_| anchor != used.op);
        let own = shared.unwrap_or_else(|| {
            heirs.push(before(ir, anchor).clone_op(empty, &mut ValueMap::default()));
            ir.result(heirs[heirs.len() - 1])
        });
        copies.insert(anchor, own);
        ir.set_operand(used, own);
    }
    ir.forward(empty, &heirs);
    ir.erase(empty);
}
