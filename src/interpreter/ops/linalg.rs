//! The linalg ops that are not structured.

use std::borrow::Cow;

use super::elementwise::operation;
use crate::dialects::arith::FastMath;
use crate::dialects::linalg::{Index, Pack, Packing, Softmax, Unpack, is_winograd};
use crate::dialects::scalar::{Context, Number};
use crate::dialects::{arith, complex, math, tm_tensor};
use crate::interpreter::decode::{Action, Decoder, Table, ignore};
use crate::interpreter::failure::{Clash, Run, ensure};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::value::Lane;
use crate::interpreter::view::{Element, View};
use crate::ir::{Ir, Op, OpDef, Shape};
use crate::transforms::structured;

/// The op around a `linalg.index` sets its result.
pub static OPS: Table =
    &[(Index::DEF, ignore), (Pack::DEF, pack), (Unpack::DEF, unpack), (Softmax::DEF, softmax)];

/// Whether only its decomposition says what an op means, as with the matrices of Winograd's.
pub fn is_decomposed(def: &OpDef) -> bool {
    is_winograd(def)
        || complex::is_arithmetic(def)
        || def.dialect() == tm_tensor::DIALECT && def != tm_tensor::Yield::DEF
}

/// `ir`, with the ops of `function` that are run by way of their decomposition decomposed.
pub fn runnable(ir: &Ir, function: Op) -> Cow<'_, Ir> {
    let mut runnable = Cow::Borrowed(ir);
    for op in ir.descendants(function).filter(|&op| is_decomposed(ir.def(op))) {
        // An op that is left is reported when it is reached.
        if !runnable.is_erased(op) {
            drop(runnable.to_mut().transaction(|ir| structured::decompose(ir, op)));
        }
    }
    runnable
}

/// Calls `visit` with the position of each element of `packed`, and its indices in `plain`.
/// Tiles that lie wholly outside `plain` have no meaning, unless they are `dropped`.
fn for_each_packed(
    m: &Machine,
    packing: &Packing,
    [packed, plain]: [&View; 2],
    dropped: bool,
    mut visit: impl FnMut(i64, &[i64]) -> Run,
) -> Run {
    let rank = packing.outer.len();
    let mut tiles = Shape::from_elem(1, rank);
    for (&(dim, tile), &size) in packing.inner.iter().zip(&packed.sizes[rank..]) {
        tiles[dim] = m.index(tile)?;
        ensure!(tiles[dim] == size && size > 0 => Clash::Unequal(tiles[dim], size), "has tiles of size {} and room for {size}", tiles[dim]);
    }
    for (&dim, &count) in packing.outer.iter().zip(&packed.sizes) {
        let (size, tile) = (plain.sizes[dim], tiles[dim]);
        let needed = size / tile + i64::from(size % tile != 0);
        let may_exceed = dropped && packing.tile(dim).is_some();
        ensure!(
            count == needed || may_exceed && count > needed => Clash::Unequal(count, needed),
            "has {count} tiles of size {tile} for a dim of size {size}"
        );
    }
    m.charge(packed.count())?;
    let mut indices = Shape::from_elem(0, rank);
    grid::for_each(&packed.sizes, |point| {
        packing.outer.iter().zip(point).for_each(|(&dim, &tile)| indices[dim] = tile * tiles[dim]);
        packing.inner.iter().zip(&point[rank..]).for_each(|(&(dim, _), &at)| indices[dim] += at);
        visit(packed.position(point)?, &indices)
    })
}

fn pack(d: &Decoder, op: Op) -> Run<Action> {
    let (source, padding, packing) =
        (Pack(op).source(d), Pack(op).padding_value(d), Pack(op).packing(d));
    d.update(op, Pack(op).dest(d), move |m, packed| {
        let plain = m.view(source)?;
        for_each_packed(m, &packing, [packed, plain], false, |position, indices| match padding {
            Some(padding) if !plain.contains(indices) => {
                m.store(packed, position, m.lanes(padding))
            }
            _ => m.store(packed, position, m.load(plain, plain.position(indices)?)?.lanes()),
        })
    })
}

fn unpack(d: &Decoder, op: Op) -> Run<Action> {
    let (source, packing) = (Unpack(op).source(d), Unpack(op).packing(d));
    d.update(op, Unpack(op).dest(d), move |m, plain| {
        let packed = m.view(source)?;
        for_each_packed(m, &packing, [packed, plain], true, |position, indices| {
            match plain.contains(indices) {
                true => m.store(plain, plain.position(indices)?, m.load(packed, position)?.lanes()),
                false => Ok(()),
            }
        })
    })
}

fn softmax(d: &Decoder, op: Op) -> Run<Action> {
    let (input, dim) = (Softmax(op).input(d), Softmax(op).dimension(d) as usize);
    let (element, flags) = (Element::new(d.ty(input).element())?.ty, d.freedoms(op));
    let [max, subtract, exp, add, divide] =
        [&arith::MAXNUMF, &arith::SUBF, &math::EXP, &arith::ADDF, &arith::DIVF]
            .map(|def| operation(def, Context::uniform(element)).under(flags - FastMath::REASSOC));
    let add = add.under(flags);
    let (least, zero) = (Lane::new(Number::Least.bits(element)), Lane::new(0));
    d.update(op, Softmax(op).output(d), move |m, output| {
        let input = m.view(input)?;
        ensure!(input.sizes == output.sizes => Clash::between(&input.sizes, &output.sizes), "has operands of sizes {:?} and {:?}", input.sizes, output.sizes);
        ensure!(!input.partly_overlaps(output), "has an output that partly overlaps its input");
        let (mut rows, mut row) = (input.sizes.clone(), Shape::from_elem(1, input.sizes.len()));
        std::mem::swap(&mut rows[dim], &mut row[dim]);
        grid::for_each(&rows, |start| {
            let mut lanes = m.read_all(&input.block(start, &row)?).collect::<Run<Vec<_>>>()?;
            let top = lanes.iter().try_fold(least, |top, &lane| max.apply([top, lane], m))?;
            for lane in &mut lanes {
                *lane = exp.apply([subtract.apply([*lane, top], m)?], m)?;
            }
            let sum = lanes.iter().try_fold(zero, |sum, &lane| add.apply([sum, lane], m))?;
            m.charge(4 * lanes.len() + 1)?;
            m.write_all(&output.block(start, &row)?, lanes.iter().map(|&lane| divide.apply([lane, sum], m)))
        })
    })
}
