//! Which values depend only on constants, and so can be computed at compile time.

use rustc_hash::FxHashSet;

use crate::dialects::linalg::{self, Structured};
use crate::dialects::{builtin, cf, scf, tensor};
use crate::ir::{Attr, Dense, Ir, Op, Traits, Type, Value};

/// The most iterations of one op, and the most bytes of one tensor, that the compiler spends.
const MOST_WORK: i64 = 1 << 30;
/// [`is_constant`] follows no chain of more ops than this, so that asking about each value of a
/// long function takes linear time.
const LONGEST_CHAIN: usize = 256;

/// Whether `value` is a constant, or comes from constants by [computable](is_computable) ops.
/// The elements of `tensor.empty` count as constants.
pub fn is_constant(ir: &Ir, value: Value) -> bool {
    fn search(ir: &Ir, value: Value, depth: usize, seen: &mut FxHashSet<Op>) -> bool {
        let Some(op) = ir.defining_op(value).filter(|_| depth < LONGEST_CHAIN) else {
            return false;
        };
        let all = |values: &[Value], seen: &mut FxHashSet<Op>| {
            values.iter().all(|&value| search(ir, value, depth + 1, seen))
        };
        !seen.insert(op)
            || all(ir.operands(op), seen) && is_computable(ir, op) && all(&ir.captures(op), seen)
    }
    search(ir, value, 0, &mut FxHashSet::default())
}

/// Whether `op` gives numbers or static tensors that depend on nothing but what it
/// [needs](Ir::needs), in a bounded time, with no effect but that it may fail.
pub fn is_computable(ir: &Ir, op: Op) -> bool {
    !ir.results(op).is_empty() && ir.descendants(op).all(|inner| is_closed(ir, inner, op))
}

/// The bytes of a number or a static tensor of numbers, if a constant can have the type `ty`.
pub fn byte_count(ty: Type) -> Option<i64> {
    let (element, each) = (ty.element(), Dense::element_bytes(ty));
    let count = match ty {
        _ if ty.is_scalar() => 1,
        _ if ty.is_ranked() && ty == Type::tensor(ty.shape(), element) => ty.element_count()?,
        _ => return None,
    };
    let is_plain = element.is_scalar() && each.is_power_of_two() && each <= size_of::<u64>();
    count.checked_mul(each as i64).filter(|_| is_plain)
}

/// Whether `op`, which is or lies in `root`, can run apart from what is around `root`.
fn is_closed(ir: &Ir, op: Op, root: Op) -> bool {
    let fits = |&value: &Value| byte_count(ir.ty(value)).is_some_and(|bytes| bytes <= MOST_WORK);
    if !ir.operands(op).iter().chain(ir.results(op)).all(fits) {
        return false;
    }
    if let Some(op) = ir.cast::<Structured>(op) {
        let trips = op.static_loop_sizes(ir).into_iter().fold(1, i64::saturating_mul);
        return op.0 == root && trips <= MOST_WORK;
    }
    if ir.has(op, Traits::CONSTANT) {
        use Attr::{Dense, Float, Int, Resource};
        return matches!(
            ir.constant(ir.result(op)),
            Some(Int(..) | Float(..) | Dense(_) | Resource(..))
        );
    }
    if ir.is::<builtin::UnrealizedConversionCast>(op) {
        return false;
    }
    if ir.is::<linalg::Index>(op) {
        return ir.is::<Structured>(root);
    }
    // Any other op that needs nothing asks about the machine, as `vector.vscale` does.
    let is_query = ir.operands(op).is_empty() && ir.regions(op).is_empty();
    let is_query = is_query && !ir.has(op, Traits::TERMINATOR) && !ir.is::<tensor::Empty>(op);
    let is_unbounded = ir.is::<scf::Loop>(op) || ir.is::<scf::While>(op);
    let is_inert = ir.has(op, Traits::KNOWN_EFFECTS) && !ir.has(op, Traits::ALLOCATES);
    ir.is::<cf::Assert>(op)
        || is_inert && !is_query && !is_unbounded && ir.successors(op).is_empty()
}
