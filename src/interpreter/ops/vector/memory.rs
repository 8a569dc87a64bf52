//! Moving vectors to and from tensors and memrefs. A lane that is off touches nothing.

use std::rc::Rc;

use super::masks::{OuterMask, is_on, transfer_mask_lanes};
use crate::dialects::scalar::integer;
use crate::dialects::vector::{self as ops, Transfer, TransferRead, TransferWrite};
use crate::interpreter::decode::{Action, Decoder, Table};
use crate::interpreter::failure::{Clash, Run, Stop, ensure};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::ops::shaped::{Subscripts, define_view, listed};
use crate::interpreter::value::Lane;
use crate::interpreter::view::{Element, View};
use crate::ir::{Op, Shape, Value, Values};

pub static OPS: Table = &[
    (TransferRead::DEF, |d, op| {
        read(d, op, TransferRead(op).base(d), Some(TransferRead(op).padding(d)), transfer(d, op)?)
    }),
    (TransferWrite::DEF, |d, op| {
        write(
            d,
            op,
            TransferWrite(op).value_to_store(d),
            TransferWrite(op).base(d),
            transfer(d, op)?,
        )
    }),
    (ops::Load::DEF, |d, op| {
        load_block(d, op, ops::Load(op).base(d), listed(ops::Load(op).indices(d)), None)
    }),
    (ops::Store::DEF, |d, op| {
        let view = ops::Store(op);
        store_block(d, op, view.value_to_store(d), view.base(d), listed(view.indices(d)), None)
    }),
    (ops::MaskedLoad::DEF, |d, op| {
        let view = ops::MaskedLoad(op);
        load_block(
            d,
            op,
            view.base(d),
            listed(view.indices(d)),
            Some((view.mask(d), view.pass_thru(d))),
        )
    }),
    (ops::MaskedStore::DEF, |d, op| {
        let view = ops::MaskedStore(op);
        store_block(
            d,
            op,
            view.value_to_store(d),
            view.base(d),
            listed(view.indices(d)),
            Some(view.mask(d)),
        )
    }),
    (ops::ExpandLoad::DEF, |d, op| {
        let view = ops::ExpandLoad(op);
        read(
            d,
            op,
            view.base(d),
            Some(view.pass_thru(d)),
            consecutive(view.indices(d), view.mask(d)),
        )
    }),
    (ops::CompressStore::DEF, |d, op| {
        let view = ops::CompressStore(op);
        write(
            d,
            op,
            view.value_to_store(d),
            view.base(d),
            consecutive(view.indices(d), view.mask(d)),
        )
    }),
    (ops::Gather::DEF, |d, op| {
        let view = ops::Gather(op);
        let places = indexed(d, op, view.offsets(d), view.indices(d), view.mask(d))?;
        read(d, op, view.base(d), Some(view.pass_thru(d)), places)
    }),
    (ops::Scatter::DEF, |d, op| {
        let view = ops::Scatter(op);
        let places = indexed(d, op, view.offsets(d), view.indices(d), view.mask(d))?;
        write(d, op, view.value_to_store(d), view.base(d), places)
    }),
    (ops::TypeCast::DEF, type_cast),
];

/// For each lane, its position in a view of scalars, unless it is off.
trait Places: Fn(&Machine, &View) -> Run<Vec<Option<i64>>> + 'static {}

impl<F: Fn(&Machine, &View) -> Run<Vec<Option<i64>>> + 'static> Places for F {}

/// Lanes that are off come from `fallback`, repeated if it is shorter, or are undefined.
fn read(
    d: &Decoder,
    op: Op,
    base: Value,
    fallback: Option<Value>,
    places: impl Places,
) -> Run<Action> {
    d.define_lanes(op, move |m| {
        let (view, undefined) = (m.view(base)?.of_scalars(), [m.undefined()]);
        let fallback = fallback.map_or(&undefined[..], |value| m.lanes(value));
        let places = places(m, &view)?;
        let mut result: Rc<[Lane]> = std::iter::repeat_n(undefined[0], places.len()).collect();
        for (at, (lane, place)) in Rc::make_mut(&mut result).iter_mut().zip(places).enumerate() {
            *lane = match place {
                Some(position) => m.read(&view, view.byte(position))?,
                None => fallback[at % fallback.len()],
            };
        }
        Ok(result)
    })
}

fn write(d: &Decoder, op: Op, value: Value, base: Value, places: impl Places) -> Run<Action> {
    d.update(op, base, move |m, view| {
        let view = view.of_scalars();
        m.charge(m.lanes(value).len())?;
        for (place, &lane) in places(m, &view)?.into_iter().zip(m.lanes(value)) {
            place.map_or(Ok(()), |position| m.write(&view, view.byte(position), lane))?;
        }
        Ok(())
    })
}

fn transfer(d: &Decoder, op: Op) -> Run<impl Places + use<>> {
    let (window, outer) = (Transfer(op).window(d), OuterMask::of(d, op)?);
    let (shape, base_rank) = (d.program.shape(window.ty), window.map.dims());
    // The base's dim that each of the vector's runs along, and whether it may run out of it.
    let mapped = window
        .map
        .results()
        .iter()
        .zip(&window.in_bounds)
        .map(|(dim, &sure)| (dim.as_dim(), !sure));
    let dims: Vec<_> =
        mapped.chain((base_rank..).map(|dim| (Some(dim), false))).take(shape.len()).collect();
    let mask_lanes = transfer_mask_lanes(d, Transfer(op));
    Ok(move |m: &Machine, view: &View| {
        let (on, mut start) = (outer.and(m, window.mask)?, m.indices(&window.indices)?);
        start.resize(view.sizes.len(), 0);
        let (mut point, mut indices) = (Shape::from_elem(0, shape.len()), start.clone());
        let mut places = Vec::with_capacity(mask_lanes.len());
        for &mask_lane in &mask_lanes {
            let mut is_wanted = is_on(&on, mask_lane);
            for (&(dim, may_leave), &step) in dims.iter().zip(&point) {
                let Some(dim) = dim else { continue };
                indices[dim] = start[dim].wrapping_add(step);
                is_wanted &= !may_leave || indices[dim] < view.sizes[dim];
            }
            places.push(if is_wanted { Some(view.position(&indices)?) } else { None });
            grid::advance(&mut point, &shape);
        }
        Ok(places)
    })
}

/// Checks the position of a lane of a vector at `start`. Like an address, it may run off its row
/// and even off the view, but not off the allocation.
fn within_allocation(view: &View, start: &[i64]) -> impl Fn(i64) -> Run<i64> {
    let (bytes, sizes) = (0..view.store.bytes() as i64, view.sizes.as_slice());
    let overrun = move |position: i64| {
        let corner: Shape = sizes.iter().map(|size| size - 1).collect();
        let (last, size) =
            (view.offset.wrapping_add(grid::dot(&corner, &view.strides)), *sizes.last()?);
        Some(Clash::Outside { index: position.saturating_sub(last).saturating_add(size - 1), size })
    };
    move |position| {
        ensure!(
            bytes.contains(&view.byte(position)) || !view.store.is_live() => Clash::outside(start, sizes).or_else(|| overrun(position)),
            "goes out of bounds: a vector at {start:?} in sizes {sizes:?}"
        );
        Ok(position)
    }
}

/// The block of the trailing dims that starts at `at`.
fn block<S: Subscripts>(
    d: &Decoder,
    op: Op,
    vector: Value,
    at: S,
    own: Option<Value>,
) -> Run<impl Places + use<S>> {
    let (shape, outer) = (d.shape(vector), OuterMask::of(d, op)?);
    Ok(move |m: &Machine, view: &View| {
        let (on, start) = (outer.and(m, own)?, at(m)?);
        let first = view.offset.wrapping_add(grid::dot(&start, &view.strides));
        let mut strides = Shape::from_elem(1, shape.len());
        strides
            .iter_mut()
            .rev()
            .zip(view.strides.iter().rev())
            .for_each(|(ours, &its)| *ours = its);
        let check = within_allocation(view, &start);
        let mut places = Vec::with_capacity(grid::count(&shape));
        for (lane, position) in grid::offsets(&shape, &strides, first).enumerate() {
            places.push(if is_on(&on, lane) { Some(check(position)?) } else { None });
        }
        Ok(places)
    })
}

/// `masked` is the op's own mask and its pass-through.
pub fn load_block(
    d: &Decoder,
    op: Op,
    base: Value,
    at: impl Subscripts,
    masked: Option<(Value, Value)>,
) -> Run<Action> {
    let (mask, fallback) = masked.unzip();
    read(d, op, base, fallback, block(d, op, d.result(op), at, mask)?)
}

pub fn store_block(
    d: &Decoder,
    op: Op,
    value: Value,
    base: Value,
    at: impl Subscripts,
    mask: Option<Value>,
) -> Run<Action> {
    write(d, op, value, base, block(d, op, value, at, mask)?)
}

/// One element after another, for the lanes that are on.
fn consecutive(indices: Values, mask: Value) -> impl Places {
    move |m: &Machine, view: &View| {
        let start = m.indices(&indices)?;
        let mut next = view.offset.wrapping_add(grid::dot(&start, &view.strides));
        let check = within_allocation(view, &start);
        let place = |lane: &Lane| {
            let position = lane.is_true()?.then_some(next);
            next = next.wrapping_add(position.is_some().into());
            position.map(&check).transpose()
        };
        m.lanes(mask).iter().map(place).collect()
    }
}

/// The elements `distances` after `offsets`, in the row-major order of the base's shape.
fn indexed(
    d: &Decoder,
    op: Op,
    offsets: Values,
    distances: Value,
    own: Value,
) -> Run<impl Places + use<>> {
    let width = Element::new(d.ty(distances).element())?.ty.bits().unwrap_or(64);
    let outer = OuterMask::of(d, op)?;
    Ok(move |m: &Machine, view: &View| {
        let (on, count) = (outer.and(m, Some(own))?, view.count());
        let first = grid::dot(&m.indices(&offsets)?, &grid::row_major(&view.sizes));
        let place = |(lane, distance): (usize, &Lane)| {
            if !is_on(&on, lane) {
                return Ok(None);
            }
            let mut rest = first.wrapping_add(integer::signed(distance.defined()?, width) as i64);
            ensure!(
                (rest as usize) < count => Clash::Outside { index: rest, size: count as i64 },
                "goes out of bounds: lane {lane} asks for element {rest} of {count}"
            );
            let mut position = view.offset;
            for (size, stride) in view.sizes.iter().zip(&view.strides).rev() {
                (position, rest) =
                    (position.wrapping_add((rest % size).wrapping_mul(*stride)), rest / size);
            }
            Ok(Some(position))
        };
        m.lanes(distances).iter().enumerate().map(place).collect()
    })
}

fn type_cast(d: &Decoder, op: Op) -> Run<Action> {
    let ty = d.result_type(op);
    let element = Element::new(d.program.fixed(ty.element()))?;
    define_view(d, op, ops::TypeCast(op).memref(d), move |_, view| {
        if !view.is_dense() {
            return Err(Stop::undefined("needs a dense memref"));
        }
        let layout = view.with_layout(0, ty.shape().into(), grid::row_major(ty.shape()));
        Ok(View { element, base: view.byte(view.offset), ..layout })
    })
}
