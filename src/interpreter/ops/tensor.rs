//! Making tensors.

use super::shaped::{SliceOf, define_view, integers};
use crate::dialects::tensor::{
    Bitcast, Concat, Empty, FromElements, Gather, Generate, InsertSlice, Pad, Scatter, Splat,
};
use crate::interpreter::decode::{Action, Body, Decoder, Table};
use crate::interpreter::failure::{Clash, Run, ensure};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::store::Kind;
use crate::interpreter::value::Lane;
use crate::interpreter::view::{Element, View};
use crate::ir::{Op, Shape, Value, Values};

pub static OPS: Table = &[
    (Empty::DEF, |d, op| create(d, op, &Empty(op).dynamic_sizes(d), |_, _| Ok(()))),
    (Splat::DEF, |d, op| {
        let input = Splat(op).input(d);
        create(d, op, &Splat(op).dynamic_sizes(d), move |m, view| {
            m.write_all(view, m.lanes(input).iter().cycle().copied().map(Ok))
        })
    }),
    (FromElements::DEF, |d, op| {
        let elements = Values::from_slice(d.operands(op));
        create(d, op, &[], move |m, view| {
            m.write_all(
                view,
                elements.iter().flat_map(|&element| m.lanes(element)).copied().map(Ok),
            )
        })
    }),
    (Generate::DEF, |d, op| {
        let body = d.block(d.body(op));
        create(d, op, &Generate(op).dynamic_extents(d), move |m, view| {
            generate(m, &body, view, |_| true)
        })
    }),
    (Bitcast::DEF, |d, op| {
        let element = Element::new(d.result_type(op).element())?;
        define_view(d, op, Bitcast(op).source(d), move |_, view| {
            Ok(View { element, ..View::clone(view) })
        })
    }),
    (InsertSlice::DEF, |d, op| {
        let (source, slice) = (InsertSlice(op).source(d), SliceOf::decode(d, op));
        d.update(op, InsertSlice(op).dest(d), move |m, whole| {
            m.copy(m.view(source)?, &slice.of(m, whole)?)
        })
    }),
    (Pad::DEF, pad),
    (Concat::DEF, concat),
    (Gather::DEF, gather),
    (Scatter::DEF, scatter),
];

/// The action of an op that makes a tensor with these dynamic sizes, and fills it.
pub fn create(
    d: &Decoder,
    op: Op,
    dynamic: &[Value],
    fill: impl Fn(&mut Machine, &View) -> Run + 'static,
) -> Run<Action> {
    let (ty, sizes) = (d.result_type(op), d.result_sizes(op, dynamic));
    d.define(op, move |m| {
        let view = m.allocate(Kind::Tensor, ty, &m.indices(&sizes)?)?;
        fill(m, &view).map(|()| view)
    })
}

/// Computes each element whose indices are `wanted`.
fn generate(m: &mut Machine, body: &Body, view: &View, wanted: impl Fn(&[i64]) -> bool) -> Run {
    grid::for_each(&view.sizes, |point| {
        if !wanted(point) {
            return Ok(());
        }
        let element = m.enter(body, point.iter().map(|&index| Lane::index(index).into()))?;
        m.store(view, view.position(point)?, element[0].lanes())
    })
}

fn pad(d: &Decoder, op: Op) -> Run<Action> {
    let (source, low, high) = (Pad(op).source(d), Pad(op).mixed_low(d), Pad(op).mixed_high(d));
    let (ty, body) = (d.result_type(op), d.block(d.body(op)));
    d.define(op, move |m| {
        let (source, low, high) = (m.view(source)?.clone(), m.indices(&low)?, m.indices(&high)?);
        let padded =
            |dim: usize| source.sizes[dim].saturating_add(low[dim]).saturating_add(high[dim]);
        let result =
            m.allocate(Kind::Tensor, ty, &(0..low.len()).map(padded).collect::<Shape>())?;
        result.check_type(ty)?;
        m.copy(&source, &result.block(&low, &source.sizes)?)?;
        let is_border = |point: &[i64]| {
            (0..low.len())
                .any(|dim| !(0..source.sizes[dim]).contains(&point[dim].wrapping_sub(low[dim])))
        };
        generate(m, &body, &result, is_border).map(|()| result)
    })
}

fn concat(d: &Decoder, op: Op) -> Run<Action> {
    let (inputs, dim, ty) = (Concat(op).inputs(d), Concat(op).dim(d) as usize, d.result_type(op));
    d.define(op, move |m| {
        let parts = inputs.iter().map(|&input| m.view(input).cloned()).collect::<Run<Vec<_>>>()?;
        let mut sizes = parts[0].sizes.clone();
        sizes[dim] = parts.iter().fold(0, |sum, part| part.sizes[dim].saturating_add(sum));
        let result = m.allocate(Kind::Tensor, ty, &sizes)?;
        let mut offsets = Shape::from_elem(0, sizes.len());
        for part in parts {
            sizes[dim] = part.sizes[dim];
            ensure!(
                sizes == part.sizes => Clash::between(&sizes, &part.sizes),
                "joins tensors whose other sizes differ"
            );
            m.copy(&part, &result.block(&offsets, &sizes)?)?;
            offsets[dim] += sizes[dim];
        }
        result.check_type(ty).map(|()| result)
    })
}

/// For each row of `indices`, the slice of `whole` at those coordinates in `dims`.
fn slices(m: &Machine, whole: &View, indices: &View, dims: &[i64]) -> Run<Vec<View>> {
    let slice = |coordinates: &[i64]| {
        let (mut offsets, mut sizes) =
            (Shape::from_elem(0, whole.sizes.len()), whole.sizes.clone());
        for (&dim, &coordinate) in dims.iter().zip(coordinates) {
            (offsets[dim as usize], sizes[dim as usize]) = (coordinate, 1);
        }
        whole.block(&offsets, &sizes)
    };
    integers(m, indices)?.chunks(dims.len().max(1)).map(slice).collect()
}

fn gather(d: &Decoder, op: Op) -> Run<Action> {
    let (source, indices, dims) =
        (Gather(op).source(d), Gather(op).indices(d), Gather(op).gather_dims(d));
    let ty = d.result_type(op);
    let keeps_dims = ty.rank() + 1 == d.ty(source).rank() + d.ty(indices).rank();
    d.define(op, move |m| {
        let (source, indices) = (m.view(source)?.clone(), m.view(indices)?.clone());
        let inner = (0..).zip(&source.sizes).filter_map(|(dim, &size)| {
            if dims.contains(&dim) { keeps_dims.then_some(1) } else { Some(size) }
        });
        let sizes: Shape =
            indices.sizes[..indices.sizes.len() - 1].iter().copied().chain(inner).collect();
        let result = m.allocate(Kind::Tensor, ty, &sizes)?;
        let slices = slices(m, &source, &indices, &dims)?;
        m.write_all(&result, slices.iter().flat_map(|slice| m.read_all(slice))).map(|()| result)
    })
}

fn scatter(d: &Decoder, op: Op) -> Run<Action> {
    let (source, indices, dims) =
        (Scatter(op).source(d), Scatter(op).indices(d), Scatter(op).scatter_dims(d));
    d.update(op, Scatter(op).dest(d), move |m, whole| {
        let (source, slices) = (m.view(source)?, slices(m, whole, m.view(indices)?, &dims)?);
        let count: usize = slices.iter().map(View::count).sum();
        ensure!(count == source.count(), "has {} elements for {count} places", source.count());
        let mut elements = m.read_all(source);
        slices.iter().try_for_each(|slice| m.write_all(slice, &mut elements))
    })
}
