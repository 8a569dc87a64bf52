//! `machine.dot`.

use super::{Emitter, handlers};
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::diagnostic::Result;
use crate::dialects::machine::Dot;

handlers! {
    Dot => dot,
}

fn dot<'l>(e: &mut Emitter<'_, 'l>, op: Dot) -> Result<()> {
    let [acc, lhs, rhs] = [op.acc(e.ir), op.lhs(e.ir), op.rhs(e.ir)].map(|value| e.get(value));
    let (ll, target, is_signed) = (e.ll, e.ll.target, op.unsigned_lhs(e.ir).is_none());
    if acc.ty.is_scalable() || acc.ty.is_float() && !target.has("avx512bf16") {
        return Err(super::unknown(e.ir, op.0));
    }
    let (bits, group) = ((acc.ty.count() * 32).clamp(128, target.vector_bits), 32 / lhs.ty.bits());
    let (bits, has_vnni) =
        (bits.next_power_of_two(), target.has("avx512vnni") || target.has("avxvnni"));
    let instruction = |acc: Val<'l>, [lhs, rhs]: [Val<'l>; 2]| {
        let call =
            |name: &str, overloads: &[Ty]| ll.intrinsic(name, overloads, &[acc, lhs, rhs], acc.ty);
        match (group, is_signed) {
            _ if acc.ty.is_float() => {
                let [lhs, rhs] = [lhs, rhs].map(|it| it.bitcast(it.ty.of(Ty::BF16)));
                ll.intrinsic(
                    &format!("x86.avx512bf16.dpbf16ps.{bits}"),
                    &[],
                    &[acc, lhs, rhs],
                    acc.ty,
                )
            }
            (4, false) if has_vnni => call(&format!("x86.avx512.vpdpbusd.{bits}"), &[]),
            (2, true) if has_vnni => call(&format!("x86.avx512.vpdpwssd.{bits}"), &[]),
            (4, true) if target.has("dotprod") => call("aarch64.neon.sdot", &[acc.ty, lhs.ty]),
            (2, true) if target.has("avx2") => {
                let names = ["x86.sse2.pmadd.wd", "x86.avx2.pmadd.wd", "x86.avx512.pmaddw.d.512"];
                acc + ll.intrinsic(names[bits as usize / 256], &[], &[lhs, rhs], acc.ty)
            }
            _ => {
                let products = lhs.convert(Ty::I32, is_signed) * rhs.signed(Ty::I32);
                let picks = |first| (0..acc.ty.count()).map(move |lane| lane * group + first);
                (0..group).fold(acc, |sum, first| sum + products.shuffle(products, picks(first)))
            }
        }
    };
    // As 32-bit lanes, all three split alike.
    let words: Vals = [acc, lhs, rhs].iter().map(|value| value.bitcast(acc.ty)).collect();
    let sum = ll.in_pieces(&words, bits / 32, |pieces| {
        let factors = [pieces[1], pieces[2]].map(|it| it.bitcast(lhs.ty.times(bits / 32 * group)));
        instruction(pieces[0], factors)
    });
    e.finish(op, &[sum])
}
