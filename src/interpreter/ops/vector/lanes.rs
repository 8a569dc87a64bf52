//! Ops that only move lanes about, and `vector.print`.

use std::rc::Rc;

use crate::dialects::scalar::integer;
use crate::dialects::vector::{self as ops, Print};
use crate::interpreter::decode::{Action, Decoder, Table, action, forward};
use crate::interpreter::failure::{Run, Stop, ensure};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::value::{Content, Lane};
use crate::interpreter::view::Element;
use crate::ir::{Mixeds, Op, Shape, Value, Values};
use crate::runtime::text;

pub static OPS: Table = &[
    (ops::Vscale::DEF, |d, op| d.define(op, |m| Ok(Lane::index(m.program.options.vscale)))),
    (ops::Step::DEF, |d, op| {
        let lanes: Rc<[Lane]> = (0..d.lane_count(d.result(op)) as i64).map(Lane::index).collect();
        d.define_lanes(op, move |_| Ok(lanes.clone()))
    }),
    (ops::ShapeCast::DEF, forward),
    (ops::Broadcast::DEF, broadcast),
    (ops::Transpose::DEF, |d, op| {
        let (source, order) = (ops::Transpose(op).vector(d), ops::Transpose(op).order(d));
        let strides = grid::row_major(&d.shape(source));
        let strides: Shape = order.iter().map(|&dim| strides[dim]).collect();
        pick(d, op, grid::offsets(&d.shape(d.result(op)), &strides, 0))
    }),
    (ops::Shuffle::DEF, |d, op| {
        let mask = ops::Shuffle(op).mask(d);
        let row = (d.lane_count(d.result(op)) / mask.len().max(1)) as i64;
        pick(d, op, mask.iter().flat_map(|&at| at * row..(at + 1) * row))
    }),
    (ops::Interleave::DEF, |d, op| {
        let count = d.lane_count(ops::Interleave(op).lhs(d)) as i64;
        pick(d, op, (0..count).flat_map(|at| [at, count + at]))
    }),
    (ops::FromElements::DEF, |d, op| {
        let elements = ops::FromElements(op).elements(d);
        d.define_lanes(op, move |m| Ok(elements.iter().map(|&element| m.lane(element)).collect()))
    }),
    (ops::ToElements::DEF, |d, op| {
        let source = ops::ToElements(op).source(d);
        d.define_all(op, move |m| {
            Ok(m.lanes(source).iter().map(|&lane| lane.into()).collect::<Vec<_>>())
        })
    }),
    (ops::Deinterleave::DEF, |d, op| {
        let source = ops::Deinterleave(op).source(d);
        d.define_all(op, move |m| {
            Ok([0, 1].map(|first| {
                Content::Vector(m.lanes(source)[first..].iter().step_by(2).copied().collect())
            }))
        })
    }),
    (ops::BitCast::DEF, bitcast),
    (ops::Extract::DEF, |d, op| {
        let (source, position) = (ops::Extract(op).source(d), ops::Extract(op).position(d));
        extract(d, op, source, at_position(position, d.shape(source)))
    }),
    (ops::Insert::DEF, |d, op| {
        let view = ops::Insert(op);
        insert(
            d,
            op,
            view.value_to_store(d),
            view.dest(d),
            at_position(view.position(d), d.shape(view.dest(d))),
        )
    }),
    (ops::ExtractStridedSlice::DEF, |d, op| {
        let view = ops::ExtractStridedSlice(op);
        extract(d, op, view.source(d), at_offsets(&view.offsets(d), &d.shape(view.source(d))))
    }),
    (ops::InsertStridedSlice::DEF, |d, op| {
        let view = ops::InsertStridedSlice(op);
        insert(
            d,
            op,
            view.value_to_store(d),
            view.dest(d),
            at_offsets(&view.offsets(d), &d.shape(view.dest(d))),
        )
    }),
    (ops::ScalableExtract::DEF, |d, op| {
        let view = ops::ScalableExtract(op);
        extract(d, op, view.source(d), at_scalable(d, view.pos(d), view.result(d), view.source(d)))
    }),
    (ops::ScalableInsert::DEF, |d, op| {
        let (part, whole) =
            (ops::ScalableInsert(op).value_to_store(d), ops::ScalableInsert(op).dest(d));
        insert(d, op, part, whole, at_scalable(d, ops::ScalableInsert(op).pos(d), part, whole))
    }),
    (ops::ExtractMap::DEF, |d, op| {
        let view = ops::ExtractMap(op);
        extract(d, op, view.vector(d), at_ids(d, view.ids(d), view.result(d), view.vector(d)))
    }),
    (ops::InsertMap::DEF, |d, op| {
        let (part, whole) = (ops::InsertMap(op).vector(d), ops::InsertMap(op).dest(d));
        insert(d, op, part, whole, at_ids(d, ops::InsertMap(op).ids(d), part, whole))
    }),
    (Print::DEF, print),
];

/// The action of an op whose result has the lanes at `positions` of its operands, taken as one
/// list. A negative position gives an undefined lane.
fn pick(d: &Decoder, op: Op, positions: impl Iterator<Item = i64>) -> Run<Action> {
    let (positions, operands): (Vec<i64>, _) =
        (positions.collect(), Values::from_slice(d.operands(op)));
    d.define_lanes(op, move |m| {
        let (first, last) = (m.lanes(operands[0]), m.lanes(operands[operands.len() - 1]));
        let lane = |&at: &i64| match usize::try_from(at) {
            Ok(at) if at < first.len() => first[at],
            Ok(at) => last[at - first.len()],
            Err(_) => m.undefined(),
        };
        Ok(positions.iter().map(lane).collect())
    })
}

fn broadcast(d: &Decoder, op: Op) -> Run<Action> {
    let (from, to) = (d.shape(ops::Broadcast(op).source(d)), d.shape(d.result(op)));
    let kept = from
        .iter()
        .zip(grid::row_major(&from))
        .map(|(&size, stride)| if size == 1 { 0 } else { stride });
    let strides: Shape = std::iter::repeat_n(0, to.len() - from.len()).chain(kept).collect();
    pick(d, op, grid::offsets(&to, &strides, 0))
}

/// Gives the first lane of a block within a vector, or `None` if the block is undefined.
trait Start: Fn(&Machine) -> Run<Option<i64>> + 'static {}

impl<F: Fn(&Machine) -> Run<Option<i64>> + 'static> Start for F {}

fn at_position(position: Mixeds, whole: Shape) -> impl Start {
    let strides = grid::row_major(&whole);
    move |m: &Machine| {
        let is_inside =
            |indices: &Shape| indices.iter().zip(&whole).all(|(at, &size)| (0..size).contains(at));
        Ok(m.indices(&position).ok().filter(is_inside).map(|indices| grid::dot(&indices, &strides)))
    }
}

fn at_offsets(offsets: &[i64], whole: &[i64]) -> impl Start + use<> {
    let start = grid::dot(offsets, &grid::row_major(whole));
    move |_: &Machine| Ok(Some(start))
}

fn at_scalable(d: &Decoder, position: i64, part: Value, whole: Value) -> impl Start + use<> {
    let scale = if d.ty(part).is_scalable() { d.program.options.vscale } else { 1 };
    let room = d.lane_count(whole) as i64 - d.lane_count(part) as i64;
    let start = position.checked_mul(scale).filter(|start| (0..=room).contains(start));
    move |_: &Machine| Ok(start)
}

fn at_ids(d: &Decoder, ids: Values, part: Value, whole: Value) -> impl Start + use<> {
    let dims = ops::distributed_dims(d.ty(part), d.ty(whole));
    let (part, whole) = (d.shape(part), d.shape(whole));
    move |m: &Machine| {
        let mut corner = Shape::from_elem(0, whole.len());
        for (&dim, id) in dims.iter().zip(m.indices(&ids)?) {
            let count = whole[dim] / part[dim];
            ensure!(
                (0..count).contains(&id),
                "has the id {id} for a dim that is split {count} ways"
            );
            corner[dim] = id * part[dim];
        }
        Ok(Some(grid::dot(&corner, &grid::row_major(&whole))))
    }
}

/// The lanes of a block of the trailing dims of `whole`, counted from its first.
fn block(d: &Decoder, part: Value, whole: Value) -> Vec<usize> {
    let (shape, strides) = (d.shape(part), grid::row_major(&d.shape(whole)));
    let shape = &shape[shape.len().saturating_sub(strides.len())..];
    grid::offsets(shape, &strides[strides.len() - shape.len()..], 0).map(|at| at as usize).collect()
}

fn extract(d: &Decoder, op: Op, whole: Value, start: impl Start) -> Run<Action> {
    let block = block(d, d.result(op), whole);
    d.define_lanes(op, move |m| {
        let lanes = start(m)?.map(|start| &m.lanes(whole)[start as usize..]);
        Ok(block.iter().map(|&at| lanes.map_or(m.undefined(), |lanes| lanes[at])).collect())
    })
}

fn insert(d: &Decoder, op: Op, part: Value, whole: Value, start: impl Start) -> Run<Action> {
    let block = block(d, part, whole);
    d.define_lanes(op, move |m| {
        let mut result = Rc::<[Lane]>::from(m.lanes(whole));
        let lanes = Rc::make_mut(&mut result);
        match start(m)? {
            Some(start) => block
                .iter()
                .zip(m.lanes(part))
                .for_each(|(at, &lane)| lanes[start as usize + at] = lane),
            None => lanes.fill(m.undefined()),
        }
        Ok(result)
    })
}

/// Lanes are laid end to end, the first in the lowest bits.
fn bitcast(d: &Decoder, op: Op) -> Run<Action> {
    let (source, count) = (ops::BitCast(op).source(d), d.lane_count(d.result(op)));
    let width =
        |value| Element::new(d.ty(value).element()).map(|at| at.ty.bits().unwrap_or(64) as usize);
    let (from, to) = (width(source)?, width(d.result(op))?);
    d.define_lanes(op, move |m| {
        let lanes = m.lanes(source);
        let lane = |at: usize| {
            let (start, mut result) = (at * to, Lane::new(0));
            for (piece, lane) in
                lanes.iter().enumerate().take((start + to).div_ceil(from)).skip(start / from)
            {
                let moved = lane.bits >> start.saturating_sub(piece * from)
                    << (piece * from).saturating_sub(start);
                result.bits |= moved & integer::ones(to as u32);
                result.undefined =
                    result.undefined.or(lane.undefined).or(lane.drift.map(|_| m.site));
            }
            result
        };
        Ok((0..count).map(lane).collect())
    })
}

fn print(d: &Decoder, op: Op) -> Run<Action> {
    let source = Print(op).source(d).map(|source| (source, d.ty(source)));
    let ending = Print(op).ending(d);
    action(move |m| {
        let output = &m.program.options.output;
        let print = |text: &[u8]| output.print(text).map_err(|it| Stop::unsupported(it.message()));
        if let Some((source, ty)) = source {
            print(text::printed(&m.export(m.get(source), ty)?).as_bytes())?;
        }
        print(ending.as_ref())
    })
}
