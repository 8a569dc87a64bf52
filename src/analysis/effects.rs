//! What ops do to memory, and which buffers may be the same.
//!
//! Both answers err on the safe side. An op without known effects may do anything. Two memrefs are
//! followed through their views to their roots, and are apart only if those are different
//! allocations or globals, or if `llvm.noalias` or `memref.distinct_objects` promises it. Which
//! elements of one buffer two accesses share is a question for [`dependence`](super::dependence).

use rustc_hash::FxHashSet;

use super::bounds::{self, Bounds, Sum};
use crate::dialects::arith::FastMath;
use crate::dialects::interfaces::Destination;
use crate::dialects::{arith, bufferization, func, memref, scf, shaped};
use crate::ir::{Access, Definition, Ir, Op, Traits, Use, Value, Values};

/// One op's access to one buffer.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub op: Op,
    /// `None` for an op that may do anything to any buffer, and may print.
    pub buffer: Option<Value>,
    pub access: Access,
}

/// The effects of `op` and of the ops in it, in source order.
pub fn effects(ir: &Ir, op: impl Into<Op>) -> impl Iterator<Item = Effect> {
    ir.descendants(op).flat_map(|op| own_effects(ir, op))
}

/// The effects of `op`, without those of the ops in it.
pub fn own_effects(ir: &Ir, op: Op) -> impl Iterator<Item = Effect> {
    let unknown = !ir.has(op, Traits::KNOWN_EFFECTS);
    let on_buffers = (ir.accesses(op))
        .filter(|&(value, access)| !access.is_empty() && ir.ty(value).is_memref())
        .map(move |(value, access)| Effect { op, buffer: Some(value), access });
    unknown
        .then_some(Effect { op, buffer: None, access: Access::all() })
        .into_iter()
        .chain(on_buffers)
}

/// All that `op` and the ops in it do to any buffer.
pub fn summary(ir: &Ir, op: impl Into<Op>) -> Access {
    let op = op.into();
    if is_plainly_inert(ir, op) {
        return Access::empty();
    }
    effects(ir, op).map(|effect| effect.access).collect()
}

/// A quick test that most ops pass. One that does has no effects.
fn is_plainly_inert(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::KNOWN_EFFECTS)
        && ir.regions(op).is_empty()
        && !ir.operands(op).iter().any(|&operand| ir.ty(operand).is_memref())
}

/// Whether `op` may go once its results are unused.
pub fn is_removable(ir: &Ir, op: Op) -> bool {
    let serves_parent = ir.has(op, Traits::TERMINATOR)
        || ir.results(op).is_empty() && ir.regions(op).is_empty()
        || ir.has(op, Traits::ISOLATED);
    // Its tensor may lie in a buffer that the caller looks at.
    let materializes = |op| ir.is::<bufferization::MaterializeInDestination>(op);
    !serves_parent
        && (is_plainly_inert(ir, op) || effects(ir, op).all(|effect| effect.access == Access::READ))
        && !ir.descendants(op).any(materializes)
}

/// Whether `op` may run where the program would not have run it.
pub fn is_speculatable(ir: &Ir, op: Op) -> bool {
    let cannot_fail = |op| {
        // The dynamic sizes of an elementwise op's tensors need agree only where it runs.
        let is_dynamic =
            |&value: &Value| ir.ty(value).is_tensor() && !ir.ty(value).has_static_shape();
        let may_disagree =
            ir.has(op, Traits::ELEMENTWISE) && ir.operands(op).iter().any(is_dynamic);
        ir.has(op, Traits::PURE) && !may_disagree
            || ir.cast::<shaped::Dim>(op).is_some_and(|size| size.constant_dim(ir).is_some())
    };
    ir.descendants(op).all(|op| cannot_fail(op) && own_effects(ir, op).next().is_none())
}

/// Whether the `arith` or `math` op may give poison for operands that are not.
pub fn may_give_poison(ir: &Ir, op: Op) -> bool {
    let bits = || ir.ty(ir.result(op)).element().bits().unwrap_or(64).into();
    let shifts_too_far = [&arith::SHLI, &arith::SHRSI, &arith::SHRUI].contains(&ir.def(op))
        && ir
            .constant(ir.operands(op)[1])
            .and_then(|it| it.splat_bits())
            .is_none_or(|by| by >= bits());
    shifts_too_far
        || [&arith::FPTOSI, &arith::FPTOUI].contains(&ir.def(op))
        || !arith::overflow(ir, op).is_empty()
        || arith::fastmath(ir, op).intersects(FastMath::NNAN | FastMath::NINF)
        || arith::is_exact(ir, op)
}

/// Whether an element may be accessed just before or after `place`, where the program may not have.
pub fn is_accessible(ir: &Ir, place: Op, memref: Value, subscripts: &[Sum]) -> bool {
    let (known, buffer) = (Bounds::at(ir, place), first_buffer(ir, memref));
    let is_inside = |(dim, index): (usize, &Sum)| {
        known.is_defined(index)
            && known.is_nonnegative(index)
            && known.at_most(&(index.clone() + 1), &bounds::dim(ir, memref, dim))
    };
    let (mut views, mut seen, mut frees) = (vec![buffer], FxHashSet::default(), vec![]);
    while let Some(view) = views.pop() {
        for op in ir.users(view) {
            let mut own = ir.accesses(op).filter(|&(it, _)| it == view);
            if !ir.has(op, Traits::KNOWN_EFFECTS) || own.any(|it| it.1.contains(Access::FREE)) {
                frees.push(op);
            }
            // Whatever buffer an op makes of this one, or hands on, may be the same.
            let passes = ir.has(op, Traits::TERMINATOR) && !ir.is::<func::Return>(op);
            let owner = ir.parent(op).filter(|_| passes).unwrap_or(op);
            let blocks = ir.regions(owner).iter().flat_map(|&region| ir.blocks(region));
            let made = ir.results(owner).iter().chain(blocks.flat_map(|&it| ir.arguments(it)));
            views.extend(made.filter(|&&it| ir.ty(it).is_memref() && seen.insert(it)));
        }
    }
    let comes_later = |op: Op| {
        let [own, other] = [place, op].map(|it| ir.ancestor_in(ir.home(buffer)?, it));
        own.zip(other).is_some_and(|(own, other)| ir.is_before(own, other))
    };
    subscripts.iter().enumerate().all(is_inside) && frees.into_iter().all(comes_later)
}

/// Whether the tensor that is `used` may get a new version in its place: it is a destination, or
/// a loop carries it.
pub fn may_update(ir: &Ir, used: Use) -> bool {
    Destination::result_for(ir, used).is_some() || ir.is::<scf::Loop>(used.op)
}

/// Whether `tensor`, or a view of it, may get a new version in its place.
pub fn is_updated(ir: &Ir, tensor: Value) -> bool {
    let mut pending = vec![tensor];
    while let Some(value) = pending.pop() {
        for &used in ir.uses(value) {
            let passes_on = ir.has(used.op, Traits::TERMINATOR) && !ir.is::<func::Return>(used.op)
                || ir.is::<func::Call>(used.op)
                || ir.is::<arith::Select>(used.op);
            if passes_on || may_update(ir, used) {
                return true;
            }
            if ir.has(used.op, Traits::VIEW) && used.index == 0 {
                pending.push(ir.results(used.op)[0]);
            }
        }
    }
    false
}

/// Whether each run of `op` gives a buffer of its own, so that no run can stand for another.
pub fn gives_new_buffer(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::ALLOCATES)
        || ir.cast::<bufferization::ToBuffer>(op).is_some_and(|op| op.read_only(ir).is_none())
}

/// The buffer that `view` is a view of.
pub fn root_buffer(ir: &Ir, mut view: Value) -> Value {
    while let Definition::Result(op, 0) = ir.definition(view)
        && ir.has(op, Traits::VIEW)
    {
        view = ir.operands(op)[0];
    }
    view
}

/// Where a buffer comes from, as far as that sets it apart from others.
#[derive(PartialEq)]
enum Origin {
    Allocation,
    Argument { noalias: bool },
    Global(std::sync::Arc<str>),
    Unknown,
}

fn origin(ir: &Ir, root: Value) -> Origin {
    match ir.definition(root) {
        Definition::Result(op, _) if ir.has(op, Traits::ALLOCATES) => Origin::Allocation,
        Definition::Result(op, _) if let Some(global) = ir.cast::<memref::GetGlobal>(op) => {
            Origin::Global(global.name(ir))
        }
        Definition::Argument(block, position)
            if let Some(function) =
                ir.block_owner(block).and_then(|op| ir.cast::<func::Func>(op))
                && ir.body(function) == block =>
        {
            Origin::Argument {
                noalias: function.argument_attr(ir, position as usize, "llvm.noalias").is_some(),
            }
        }
        _ => Origin::Unknown,
    }
}

/// Whether two memrefs may share an element.
pub fn may_alias(ir: &Ir, left: Value, right: Value) -> bool {
    let (lefts, rights) = (lineage(ir, left), lineage(ir, right));
    let ([left_promises @ .., left], [right_promises @ .., right]) = (&lefts[..], &rights[..])
    else {
        return true;
    };
    let are_promised = |&one: &Value| {
        right_promises
            .iter()
            .any(|&other| one != other && ir.defining_op(one) == ir.defining_op(other))
    };
    if left_promises.iter().any(are_promised) {
        return false;
    }
    left == right
        || match (origin(ir, *left), origin(ir, *right)) {
            (Origin::Unknown, _) | (_, Origin::Unknown) => true,
            (Origin::Allocation, _) | (_, Origin::Allocation) => false,
            (Origin::Argument { noalias: true }, _) | (_, Origin::Argument { noalias: true }) => {
                false
            }
            (Origin::Global(left), Origin::Global(right)) => left == right,
            _ => true,
        }
}

/// Whether `view` is a view of an argument of its function.
pub fn is_argument(ir: &Ir, view: Value) -> bool {
    matches!(origin(ir, first_buffer(ir, view)), Origin::Argument { .. })
}

/// As [`root_buffer`], but also looks through promises that a buffer is apart from others.
pub fn first_buffer(ir: &Ir, view: Value) -> Value {
    lineage(ir, view).pop().unwrap_or(view)
}

/// The root of `view`, and the root behind each promise that it is apart from others.
fn lineage(ir: &Ir, view: Value) -> Values {
    let earlier = |&root: &Value| Some(root_buffer(ir, promised_apart(ir, root)?));
    std::iter::successors(Some(root_buffer(ir, view)), earlier).collect()
}

/// For a result of `memref.distinct_objects`, the operand that it stands for.
fn promised_apart(ir: &Ir, root: Value) -> Option<Value> {
    let Definition::Result(op, position) = ir.definition(root) else { return None };
    ir.is::<memref::DistinctObjects>(op).then(|| ir.operands(op)[position as usize])
}

impl Effect {
    /// Whether this effect may touch `buffer`.
    pub fn may_touch(&self, ir: &Ir, buffer: Value) -> bool {
        self.buffer.is_none_or(|own| may_alias(ir, own, buffer))
    }

    pub fn changes_memory(&self) -> bool {
        self.access.intersects(Access::WRITE | Access::FREE)
    }
}
