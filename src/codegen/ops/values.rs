//! Constants, comparisons, and ops that only pass values on.

use inkwell::{FloatPredicate, IntPredicate};

use super::{Emitter, floats, globals, handlers};
use crate::codegen::llvm::{Val, Vals};
use crate::codegen::memref::Memref;
use crate::codegen::{small_floats, types};
use crate::diagnostic::Result;
use crate::dialects::{arith, builtin, index, memref, ub, vector};
use crate::ir::{Attr, Op, Type};
use crate::syntax::expand_sparse;

handlers! {
    arith::Constant => |e, op| constant(e, op.0),
    index::Constant => |e, op| constant(e, op.0),
    index::BoolConstant => |e, op| constant(e, op.0),
    index::SizeOf => |e, op| constant(e, op.0),
    ub::Poison => poison,
    arith::CmpI => |e, op| compare_integers(e, op.0, op.predicate(e.ir) as usize),
    index::Cmp => |e, op| compare_integers(e, op.0, op.pred(e.ir) as usize),
    arith::CmpF => compare_floats,
    arith::Select => select,
    builtin::UnrealizedConversionCast => unrealized_cast,
    memref::MemorySpaceCast => |e, op| pass_on(e, op.0),
    memref::AssumeAlignment => |e, op| pass_on(e, op.0),
    memref::DistinctObjects => |e, op| pass_on(e, op.0),
    vector::ShapeCast => |e, op| pass_on(e, op.0),
}

fn pass_on(e: &mut Emitter, op: Op) -> Result<()> {
    e.finish(op, &e.parts(e.ir.operands(op)))
}

fn constant(e: &mut Emitter, op: Op) -> Result<()> {
    let (ty, attr) = (e.result_type(op), e.ir.constant(e.ir.result(op)));
    if ty.is_memref() {
        return globals::constant(e, op, attr);
    }
    let held = types::of(ty);
    let expanded = attr.as_ref().and_then(|attr| expand_sparse(attr, usize::MAX)).map(Attr::from);
    let value = match expanded.or(attr) {
        Some(attr) if let Some(bits) = attr.splat_bits() => e.ll.bits(held, bits),
        Some(Attr::Dense(dense)) if !held.is_scalable() => {
            e.ll.lanes(held, (0..held.count() as usize).map(|lane| dense.bits(lane)))
        }
        _ => return Err(e.error(op, "holds an attribute that native code cannot")),
    };
    e.finish(op, &[value])
}

/// Zero costs no more than LLVM's poison, which would let one stray lane undo a check.
fn poison(e: &mut Emitter, op: ub::Poison) -> Result<()> {
    let ty = e.result_type(op);
    let zeros = |ty| Vals::from_iter(e.part.mode.parts(ty).into_iter().map(|ty| e.ll.zero(ty)));
    let parts = if ty.is_memref() && !ty.is_ranked() {
        // Its descriptor is read before anything is checked.
        let scalar = Type::memref(&[], ty.element());
        Memref::from_parts(scalar, &zeros(scalar)).unranked()
    } else {
        zeros(ty)
    };
    e.finish(op, &parts)
}

/// `arith` and `index` number their predicates alike.
fn compare_integers(e: &mut Emitter, op: Op, predicate: usize) -> Result<()> {
    use IntPredicate::*;
    let predicate = [EQ, NE, SLT, SLE, SGT, SGE, ULT, ULE, UGT, UGE][predicate];
    let sides = e.parts(e.ir.operands(op));
    e.finish(op, &[sides[0].compare_ints(predicate, sides[1])])
}

fn compare_floats(e: &mut Emitter, op: arith::CmpF) -> Result<()> {
    use FloatPredicate::*;
    #[rustfmt::skip]
    const PREDICATES: [FloatPredicate; 16] = [
        PredicateFalse, OEQ, OGT, OGE, OLT, OLE, ONE, ORD,
        UEQ, UGT, UGE, ULT, ULE, UNE, UNO, PredicateTrue,
    ];
    let ir = e.ir;
    let [left, right] =
        [op.lhs(ir), op.rhs(ir)].map(|side| small_floats::widen(e.get(side), ir.ty(side)));
    let holds = left.compare_floats(PREDICATES[op.predicate(ir) as usize], right);
    e.finish(op, &[holds.with_flags(floats::llvm_flags(arith::fastmath(ir, op)))])
}

fn select<'l>(e: &mut Emitter<'_, 'l>, op: arith::Select) -> Result<()> {
    let condition = e.get(op.condition(e.ir));
    let (picked, other) = (e.parts(&[op.true_value(e.ir)]), e.parts(&[op.false_value(e.ir)]));
    let pick = |(picked, other): (Val<'l>, Val<'l>)| other.unless(condition, picked);
    e.finish(op, &picked.into_iter().zip(other).map(pick).collect::<Vals>())
}

/// It is real only between types that native code holds alike, such as `ui32` and `i32`.
fn unrealized_cast(e: &mut Emitter, op: builtin::UnrealizedConversionCast) -> Result<()> {
    let form = |ty: Type| {
        (types::fields(ty), types::of(ty.element()), ty.element().float_kind(), ty.signature())
    };
    let held = |values| Vec::from_iter(e.ir.types(values).into_iter().map(form));
    if held(e.ir.operands(op)) != held(e.ir.results(op)) {
        return Err(e.error(op.0, "stands for a conversion that was never made real"));
    }
    pass_on(e, op.0)
}
