//! Fusing an op that writes a memref into the loop that goes on to use that memref.

use super::Goal;
use super::demand::Demand;
use super::outputs::{nest_around, partitions};
use crate::analysis::bounds::same_slice;
use crate::analysis::effects::{Effect, effects, may_alias};
use crate::analysis::self_overlap::SelfOverlap;
use crate::diagnostic::{Error, Result};
use crate::dialects::shaped::{self, Window};
use crate::ir::{Ir, Op, Value};
use crate::transforms::structured::tileable::{Tileable, cut_loops};

pub(super) fn fuse(ir: &mut Ir, whole: &Tileable, goal: Goal) -> Result<Op> {
    let (op, scope) = (whole.op, goal.scope.0);
    let refuse = |ir: &Ir, why: &str| {
        ir.error(op, why).help("tensors can be fused more freely: fuse before `bufferize`")
    };
    let [init] = &whole.inits[..] else {
        return Err(refuse(ir, "on memrefs only an op with one output can be fused"));
    };
    if ir.block_of(op) != ir.block_of(scope) || !ir.is_before(op, scope) {
        return Err(refuse(
            ir,
            "on memrefs only an op before the loop, in its block, can be fused",
        ));
    }
    if SelfOverlap::of(ir, init.value) != SelfOverlap::None {
        return Err(refuse(ir, "several subscripts of its output may name one element"));
    }
    let views = check_effects(ir, op, scope, init.value)?;
    let Some(&first) = views.first() else {
        return Err(refuse(ir, "the loop does not use the memref that it writes"));
    };
    let slice = first.slice(ir);
    let mut demand = Demand::for_slice(ir, whole, 0, &slice, first.0);
    whole.check_cuts(ir, &cut_loops(&demand.cuts))?;
    demand.hoist(ir, whole, goal);
    let span = whole.span(&mut ir.before(demand.anchor), init, &demand.cuts);
    let follows = |view: &Window| {
        let at = ir.block_of(demand.anchor).and_then(|block| ir.ancestor_in(block, *view));
        at.is_some_and(|at| !ir.is_before(at, demand.anchor))
            && same_slice(ir, &view.slice(ir), &span)
    };
    let nest = nest_around(ir, scope, demand.anchor);
    if !views.iter().all(follows)
        || !nest.is_some_and(|nest| partitions(ir, &nest, &span, init.value))
    {
        return Err(refuse(
            ir,
            "the loop does not visit each element that it writes in exactly one tile",
        ));
    }
    let b = &mut ir.before(demand.anchor);
    let part = shaped::extract_slice(b, init.value, &span);
    let tile = whole.build(b, &demand.cuts, &[part]);
    // Inner loops then name the very memref that the tile writes, so it can be fused further.
    for view in views {
        if ir.ty(ir.result(view)) == ir.ty(part) {
            ir.replace(view, &[part]);
        }
    }
    ir.replace_with(op, tile);
    Ok(tile)
}

/// Checks that `op`, which writes `written`, may be put off until `scope` asks for its parts.
/// Gives the views through which the loop uses them.
fn check_effects(ir: &Ir, op: Op, scope: Op, written: Value) -> Result<Vec<Window>> {
    let conflict = |effect: &Effect, what: &str| -> Error {
        ir.error(op, format!("`{}` may {what}", ir.name(effect.op)))
            .at(ir.span(effect.op), "here")
            .help("memrefs may overlap unless they are separate allocations or `llvm.noalias`")
    };
    let mut read = vec![];
    for effect in effects(ir, op) {
        match effect.buffer {
            Some(_) if effect.op == op && effect.changes_memory() => {}
            Some(buffer) if !effect.changes_memory() && !may_alias(ir, buffer, written) => {
                read.push(buffer)
            }
            _ => return Err(conflict(&effect, "read what it writes, or have other effects")),
        }
    }
    let mut views = vec![];
    let between = std::iter::successors(ir.next(op), |&it| ir.next(it).filter(|_| it != scope));
    for effect in between.flat_map(|it| effects(ir, it)) {
        if effect.changes_memory() && read.iter().any(|&buffer| effect.may_touch(ir, buffer)) {
            return Err(conflict(&effect, "change an input of the op before it has run"));
        }
        if effect.may_touch(ir, written) {
            let view = effect.buffer.and_then(|buffer| view_of(ir, buffer, written));
            let view = view.filter(|&view| ir.contains(scope, view));
            let view = view.ok_or_else(|| {
                conflict(&effect, "touch the op's output other than tile by tile")
            })?;
            if views.iter().all(|known: &Window| known.0 != view.0) {
                views.push(view);
            }
        }
    }
    Ok(views)
}

/// The subview of `whole` that `buffer` is, or is a part of.
fn view_of(ir: &Ir, buffer: Value, whole: Value) -> Option<Window> {
    let outer = |view: &Window| ir.defined_by::<Window>(view.source(ir));
    std::iter::successors(ir.defined_by::<Window>(buffer), outer)
        .find(|view| view.source(ir) == whole)
}
