//! `vector.reduction`.

use super::{Emitter, find, floats, handlers, integers};
use crate::codegen::llvm::{Val, Vals};
use crate::codegen::small_floats::{is_narrow, narrow, widen};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scalar::Combiner;
use crate::dialects::vector::Reduction;
use crate::ir::Type;

handlers! {
    Reduction => reduction,
}

/// Combines two values whose elements have type `ty`.
pub fn combine<'l>(kind: Combiner, values: [Val<'l>; 2], ty: Type, flags: FastMath) -> Val<'l> {
    match find(integers::BINARY, kind.def(ty)) {
        Some(rule) => rule(values[0], values[1]),
        None => floats::combine(kind.def(ty), values, ty, flags),
    }
}

fn intrinsic_name(kind: Combiner, is_float: bool) -> &'static str {
    match kind {
        Combiner::Add if is_float => "fadd",
        Combiner::Mul if is_float => "fmul",
        Combiner::Add => "add",
        Combiner::Mul => "mul",
        Combiner::MinUI => "umin",
        Combiner::MinSI => "smin",
        Combiner::MaxUI => "umax",
        Combiner::MaxSI => "smax",
        Combiner::And => "and",
        Combiner::Or => "or",
        Combiner::Xor => "xor",
        Combiner::MinNumF => "fmin",
        Combiner::MaxNumF => "fmax",
        Combiner::MinimumF => "fminimum",
        Combiner::MaximumF => "fmaximum",
    }
}

fn reduction(e: &mut Emitter, op: Reduction) -> Result<()> {
    let (ll, ir, ty) = (e.ll, e.ir, e.result_type(op));
    let (kind, flags, lanes) = (op.kind(ir), arith::fastmath(ir, op), e.get(op.vector(ir)));
    let (acc, name) = (op.acc(ir).map(|acc| e.get(acc)), intrinsic_name(kind, ty.is_float()));
    let start = acc.unwrap_or_else(|| ll.bits(lanes.ty.element(), kind.identity_under(ty, flags)));
    let rounds = ty.is_float() && matches!(kind, Combiner::Add | Combiner::Mul);
    let rounds_each_step = rounds && is_narrow(ty) && !flags.contains(FastMath::REASSOC);
    let is_emulated = ty.is_float() && lanes.ty.bits() > 64;

    // SVE has no instruction for products.
    let result =
        if rounds_each_step || is_emulated || lanes.ty.is_scalable() && kind == Combiner::Mul {
            let lane = lanes.lane_reader();
            ll.repeat(ll.lane_count(lanes.ty), &[start], |index, so_far| {
                Vals::from_elem(combine(kind, [so_far[0], lane(index)], ty, flags), 1)
            })[0]
        } else if rounds {
            let [start, lanes] = [start, lanes].map(|value| widen(value, ty));
            let name = format!("vector.reduce.{name}");
            let total = ll.intrinsic(&name, &[lanes.ty], &[start, lanes], start.ty);
            narrow(total.with_flags(floats::llvm_flags(flags)), ty)
        } else {
            let extreme =
                narrow(widen(lanes, ty).reduce(name).with_flags(floats::llvm_flags(flags)), ty);
            acc.map_or(extreme, |acc| combine(kind, [acc, extreme], ty, flags))
        };
    e.finish(op, &[result])
}
