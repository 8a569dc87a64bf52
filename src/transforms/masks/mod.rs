//! Taking `vector.mask` apart, and what transforms need to know about masks.

mod absorb;
mod boxes;
mod reductions;

pub use absorb::{guard_operand, restrict};

pub use boxes::{both, covers, is_empty, is_full, leaves_none, same_mask};
pub use reductions::to_reduction;

use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::scalar::Elementwise;
use crate::dialects::vector::{Mask, Maskable, extents};
use crate::dialects::{arith, vector};
use crate::ir::{Ir, Op, Point, Traits, Type, Use, Value, Values};

/// Gives each maskable op of a `vector.mask` in `root` a `vector.mask` of its own, and moves the
/// other ops out. One with at most one op stays as it is. Says whether anything changed.
pub fn decompose_mask(ir: &mut Ir, root: Op) -> Result<bool> {
    // The ops that it counts are the mask itself, one op and the yield.
    let holds_several = |ir: &Ir, wrapper: Mask| ir.descendants(wrapper).nth(3).is_some();
    dissolve_all(ir, root, Goal::OneOpEach, holds_several)
}

/// Removes every `vector.mask` in `root`: masks move onto the ops that touch memory, and the
/// others get operands that make their off lanes harmless. Says whether anything changed.
pub fn lower_mask(ir: &mut Ir, root: Op) -> Result<bool> {
    dissolve_all(ir, root, Goal::NoRegions, |_, _| true)
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    OneOpEach,
    NoRegions,
}

fn dissolve_all(
    ir: &mut Ir,
    root: Op,
    goal: Goal,
    wanted: impl Fn(&Ir, Mask) -> bool,
) -> Result<bool> {
    let mut changed = false;
    for wrapper in ir.find::<Mask>(root) {
        if !ir.is_erased(wrapper) && wanted(ir, wrapper) {
            dissolve(ir, wrapper, goal)?;
            changed = true;
        }
    }
    Ok(changed)
}

fn dissolve(ir: &mut Ir, wrapper: Mask, goal: Goal) -> Result<()> {
    let (mask, ops) = (wrapper.mask(ir), ir.body_ops(ir.body(wrapper)));
    let lone_read = wrapper.only_read(ir).filter(|_| wrapper.passthru(ir).is_some());
    let lanes =
        lone_read.map_or(mask, |read| read.window(ir).lane_mask(&mut ir.before(wrapper), mask));
    for &op in &ops {
        ir.insert(op, Point::Before(wrapper.0));
        govern(ir, op, mask, goal)?;
    }
    let results: Values = (wrapper.results(ir).into_iter().zip(wrapper.yielded(ir)))
        .map(|(result, value)| match wrapper.passthru_of(ir, result) {
            Some(passthru) => with_passthru(ir, wrapper, lanes, value, passthru),
            None => value,
        })
        .collect();
    let heirs: Vec<Op> = (ops.iter().flat_map(|&op| ir.follow(op)))
        .map(|op| vector::with_its_mask(ir, op))
        .collect();
    ir.forward(wrapper, &heirs);
    ir.replace(wrapper, &results);
    Ok(())
}

/// `value`, which `wrapper` yields, with `passthru` in the lanes that are off in `mask`.
fn with_passthru(ir: &mut Ir, wrapper: Mask, mask: Value, value: Value, passthru: Value) -> Value {
    let own_wrapper = ir.defined_by::<Mask>(value).filter(|own| {
        ir.operands(*own) == [mask]
            && own.only_read(ir).is_some_and(|read| read.window(ir).lines_up_with_mask())
            && ir.uses(value).len() == 1
            && ir.is_available(passthru, *own)
    });
    if let Some(own) = own_wrapper {
        ir.set_operands(own, &[mask, passthru]);
        return value;
    }
    ir.before(wrapper).value(arith::Select::DEF, &[mask, value, passthru])
}

/// Makes `op`, which has left its `vector.mask`, mean what it meant under `mask`.
fn govern(ir: &mut Ir, op: Op, mask: Value, goal: Goal) -> Result<()> {
    if let Some(nested) = ir.cast::<Mask>(op) {
        let own = nested.mask(ir);
        check_fit(ir, op, ir.ty(own), mask)?;
        let combined = both(&mut ir.before(op), mask, own);
        ir.set_operand(Use { op, index: 0 }, combined);
        return dissolve(ir, nested, goal);
    }
    if let Some(maskable) = Maskable::of(ir, op) {
        check_fit(ir, op, (maskable.mask_type)(ir, op), mask)?;
        if goal == Goal::OneOpEach && maskable.standard {
            Mask::around(ir, op, mask, None);
        } else if (ir.is::<vector::Load>(op) || ir.is::<vector::Store>(op))
            && ir.accesses(op).any(|(base, _)| ir.ty(base).element().is_vector())
        {
            return Err(ir.error(op, "a memref of vectors takes no mask"));
        } else {
            absorb::absorb(&mut ir.before(op), op, mask);
        }
        return Ok(());
    }
    if Elementwise::may_trap(ir, op) {
        check_fit(ir, op, ir.ty(ir.result(op)), mask)?;
        guard_operand(ir, op, mask);
        return Ok(());
    }
    if !is_harmless(ir, op) {
        let message = format!("`{}` can trap or has effects, and takes no mask", ir.name(op));
        return Err(ir.error(op, message).help("move it out of the `vector.mask`"));
    }
    let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
    let inner: Vec<Op> = blocks.flat_map(|&block| ir.body_ops(block)).collect();
    inner.into_iter().try_for_each(|inner| govern(ir, inner, mask, goal))
}

/// Whether `op` itself, apart from the ops in it, does nothing that a mask could hold back.
fn is_harmless(ir: &Ir, op: Op) -> bool {
    let only_computes =
        ir.has(op, Traits::PURE) || Elementwise::of(ir, op).is_some() || !ir.regions(op).is_empty();
    only_computes && effects::own_effects(ir, op).next().is_none()
}

fn check_fit(ir: &Ir, op: Op, lanes: Type, mask: Value) -> Result<()> {
    let (name, ty) = (ir.name(op), ir.ty(mask));
    if extents(lanes) == extents(ty) {
        return Ok(());
    }
    let message = format!("a mask of type {ty} does not fit `{name}`, which works on {lanes}");
    Err(ir.error(op, message).help("give the op a `vector.mask` of its own shape"))
}
