//! What `--explain` says about the code that is about to be generated: what stays slow in it.

use crate::analysis::reduction;
use crate::diagnostic::Error;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scf::Loop;
use crate::dialects::{machine, math, memref, vector};
use crate::ir::{Ir, Op, Traits, Type};
use crate::target::Target;

/// Runs on loops over buffers, before vectors are split.
pub fn remark_on_slow_code(ir: &mut Ir, target: &Target) {
    for op in ir.walk(ir.root()) {
        if let Some((outcome, reason)) = slowness(ir, op, target) {
            ir.missed_because(op, outcome, &reason);
        }
    }
}

fn slowness(ir: &Ir, op: Op, target: &Target) -> Option<(&'static str, Error)> {
    let is_in_loop = ir.enclosing::<Loop>(op).is_some();
    Some(match () {
        _ if let Some(nest) = ir.cast::<Loop>(op) => ("stays scalar", why_scalar(ir, nest)?),
        _ if ir.is::<vector::Gather>(op) && !is_gather_explained(ir, op) => {
            ("gathers", Error::new("its lanes are not known to be neighbours in memory"))
        }
        _ if ir.is::<vector::Scatter>(op) => {
            ("scatters", Error::new("its lanes are not known to be neighbours in memory"))
        }
        _ if is_in_loop && is_strided(ir, op, target) => {
            let why = Error::new("its lanes lie in different rows of a buffer");
            (
                "moves one element at a time",
                why.help("vectorize along the rows, or `promote` or `pack` the operand"),
            )
        }
        _ if ir.is::<memref::Copy>(op) => {
            ("copies a buffer", Error::new("it cannot work in place"))
        }
        _ if widens_bf16(ir, op) && target.has("avx512bf16") && !machine::may_flush(ir) => {
            let why = Error::new("the dot-product instruction takes denormals for zero");
            ("widens `bf16` factors", why.help("`flush_denormals()` allows that"))
        }
        _ if is_in_loop && is_exact_function(ir, op) => {
            let why = Error::new(format!("`{}` has no `afn` flag", ir.name(op)));
            (
                "keeps full precision",
                why.help("`allow([\"afn\"])` permits a faster form with about 18 good bits"),
            )
        }
        _ => return None,
    })
}

/// The vectorizer gives a better reason for the gathers that it makes.
fn is_gather_explained(ir: &Ir, op: Op) -> bool {
    ir.remarks().iter().any(|it| it.location == ir.location(op) && it.text.starts_with("a gather"))
}

/// Whether `op` transfers a register or more, but only one element of each row. A shorter column
/// is what a contraction broadcasts.
fn is_strided(ir: &Ir, op: Op, target: &Target) -> bool {
    let Some(window) = ir.cast::<vector::Transfer>(op).map(|it| it.window(ir)) else {
        return false;
    };
    let (shape, bits) = (ir.ty(window.base).shape(), window.ty.element().bits().unwrap_or(64));
    let Some(row) = shape.iter().rposition(|&size| size != 1) else { return false };
    let fills =
        |dim| window.extent_along(dim).size * i64::from(bits) >= target.vector_bits.max(256).into();
    window.extent_along(row).size == 1 && (0..row).any(fills)
}

fn has_vectors(ir: &Ir, root: Op) -> bool {
    ir.descendants(root).any(|op| ir.operands(op).iter().any(|&value| ir.ty(value).is_vector()))
}

/// `None` unless `nest` is an outermost loop with no vectors.
fn why_scalar(ir: &Ir, nest: Loop) -> Option<Error> {
    let is_inner = ir.enclosing::<Loop>(nest).is_some_and(|outer| !has_vectors(ir, outer.0));
    // Beside vector code, it is the copy for buffers that overlap.
    let is_fallback = || {
        ir.parent(nest)
            .is_some_and(|it| it != ir.root() && !ir.has(it, Traits::LOOP) && has_vectors(ir, it))
    };
    if is_inner || has_vectors(ir, nest.0) || is_fallback() {
        return None;
    }
    let keeps_order = |inner: Loop| {
        inner.iter_args(ir).iter().enumerate().any(|(position, &running)| {
            reduction::carried(ir, inner, position)
                .is_some_and(|it| !it.is_reorderable(ir, ir.ty(running)))
        })
    };
    let why = Error::new("no verb has vectorized it, which leaves it to LLVM's loop optimizer");
    Some(match ir.find::<Loop>(nest).into_iter().any(keeps_order) {
        true => why.help("a float sum keeps its order, unless `allow([\"reassoc\"])` frees it"),
        false => why,
    })
}

fn widens_bf16(ir: &Ir, op: Op) -> bool {
    let is_bf16 = |&value: &_| {
        let source = ir.defining_op(value).filter(|&it| *ir.def(it) == arith::EXTF);
        ir.ty(source.map_or(value, |it| ir.operands(it)[0])).element() == Type::BF16
    };
    ir.is::<vector::Contract>(op) && ir.operands(op)[..2].iter().all(is_bf16)
}

/// Whether `op` has a faster form that it is not allowed.
fn is_exact_function(ir: &Ir, op: Op) -> bool {
    [
        &math::EXP,
        &math::EXP2,
        &math::LOG,
        &math::LOG2,
        &math::LOG10,
        &math::TANH,
        &math::ERF,
        &math::POWF,
    ]
    .iter()
    .any(|def| *ir.def(op) == **def)
        && ir.ty(ir.result(op)).element() == Type::F32
        && !arith::fastmath(ir, op).contains(FastMath::AFN)
}
