//! The functions that lowering has made of loop nests. Each may be compiled apart from its callers,
//! and equal ones are compiled once.

use rustc_hash::FxHashMap;

use super::part::Mode;
use crate::dialects::func::{self, Func};
use crate::dialects::interfaces::SymbolUser;
use crate::dialects::{cf, machine};
use crate::ir::{Attr, DYNAMIC, Fingerprint, Ir, Module, Op, OpRef, Traits, Type};
use crate::pool;

/// For each kernel, the first that equals it. With no `merging`, that is itself: errors and profiles
/// then show the lines of the copy that ran.
pub fn find(module: &Module, exported: &[OpRef], merging: bool) -> FxHashMap<OpRef, OpRef> {
    let mut kernels: Vec<OpRef> =
        func::definitions(module).map(|(unit, _)| module.root_of(unit)).collect();
    kernels.retain(|at| is_kernel(module.unit(at.unit)) && !exported.contains(at));
    let is_function_value = |at: OpRef| module.unit(at.unit).is::<func::Constant>(at.op);
    if kernels.is_empty() || module.descendants(module.root()).any(is_function_value) {
        return FxHashMap::default();
    }
    let keys = pool::map(&kernels, |at| merging.then(|| key(module.unit(at.unit))));
    let mut first = FxHashMap::default();
    let canonical =
        |(at, key): (OpRef, Option<_>)| (at, key.map_or(at, |key| *first.entry(key).or_insert(at)));
    kernels.into_iter().zip(keys).map(canonical).collect()
}

fn is_kernel(ir: &Ir) -> bool {
    ir.attr(ir.root(), machine::KERNEL).is_some()
        && Func(ir.root()).outputs(ir).iter().all(|ty| !ty.is_memref())
        && ir.blocks(Func(ir.root()).body(ir)).len() == 1
        && ir.descendants(ir.root()).all(|op| ir.def(op).interface::<SymbolUser>().is_none())
}

/// Equal for two kernels that do the same, and whose assertions and divisions fail at the same lines.
fn key(ir: &Ir) -> (Fingerprint, Option<Attr>, Vec<u32>) {
    let (root, body) = (ir.root(), ir.body(ir.root()));
    let may_fail = |&op: &Op| {
        let has_variable_divisor =
            || ir.operands(op).last().is_some_and(|&it| ir.constant(it).is_none());
        ir.is::<cf::Assert>(op)
            || ir.has(op, Traits::ELEMENTWISE)
                && !ir.has(op, Traits::PURE)
                && has_variable_divisor()
    };
    (
        Fingerprint::of(ir, ir.arguments(body), &ir.ops(body).collect::<Vec<_>>(), &[]),
        ir.attr(root, "arg_attrs").cloned(),
        ir.descendants(root).filter(may_fail).map(|op| ir.location(op)).collect(),
    )
}

/// For each of the [parts](Mode::parts) of arguments of these `types`, whether a kernel is passed it.
/// It is not passed what the types say: a model makes hundreds of calls.
pub fn passed_parts(mode: Mode, types: &[Type]) -> Vec<bool> {
    let of_one = |&ty: &Type| {
        let mut passed = vec![true; mode.parts(ty).len()];
        if let Some(layout) = ty.strided() {
            // The strides of a dense buffer follow from its sizes.
            let strides =
                layout.strides.iter().map(|&it| if ty.layout().is_some() { it } else { 0 });
            let fields =
                [layout.offset].into_iter().chain(ty.shape().iter().copied()).chain(strides);
            passed[2..].iter_mut().zip(fields).for_each(|(part, known)| *part = known == DYNAMIC);
        }
        passed
    };
    types.iter().flat_map(of_one).collect()
}

/// Those of `parts` that are `passed`.
pub fn only_passed<T>(
    parts: impl IntoIterator<Item = T>,
    passed: &[bool],
) -> impl Iterator<Item = T> {
    parts.into_iter().zip(passed).filter_map(|(part, &is_passed)| is_passed.then_some(part))
}
