//! Storing a whole tensor panel by panel, for an op that a loop gives one panel at a time.

use super::arguments::{as_structured, completed_order};
use super::form::Form;
use crate::analysis::bounds::Bounds;
use crate::analysis::bounds::{self, is_multiple_of};
use crate::diagnostic::Result;
use crate::dialects::linalg::{Pack, Packing};
use crate::dialects::shaped::{self, Slice, Window};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::Dim;
use crate::ir::{AffineMap, Builder, DYNAMIC, Ir, Mixed, Op, Value};
use crate::transforms::temporaries::empty;
use crate::transforms::tidy::tidily;

pub struct Panels {
    pub op: Op,
    pub pack: Op,
}

/// Input `input` of `op` is a slice that lies within one run of `width` along dim `along` of a larger
/// tensor. Packs that tensor once, so that each run is a dense panel with its dims in `order`.
pub fn pack_panels(
    ir: &mut Ir,
    op: Op,
    input: usize,
    along: usize,
    width: i64,
    order: &[usize],
) -> Result<Panels> {
    let op = as_structured(ir, op)?;
    let value = op.inputs(ir).get(input).copied();
    let Some(value) = value.filter(|&it| ir.ty(it).is_tensor() && along < ir.ty(it).rank()) else {
        return Err(ir.error(op, format!("input {input} is no tensor with a dim {along}")));
    };
    let order = completed_order(ir, op.0, order, ir.ty(value).rank())?;
    tidily(ir, |ir| {
        let (whole, slice) = whole_of(&mut ir.before(op), value);
        let size = bounds::sum(ir, slice.sizes[along]);
        let fits = is_multiple_of(ir, slice.offsets[along], width.into())
            && Bounds::at(ir, op).at_most(&size, &width.into());
        // The dims that go inside the panel's rows are tiles of their whole size.
        let (ty, split) = (ir.ty(whole), order.iter().take_while(|&&dim| dim != along).count());
        let tile = |&dim: &usize| (dim, if dim == along { width } else { ty.shape()[dim] });
        let inner: Vec<(usize, i64)> = order[split..].iter().map(tile).collect();
        if !fits || !ty.element().is_scalar() || inner.iter().any(|tile| tile.1 <= 0) {
            let message = format!("input {input} may not lie within one panel of {width}");
            return Err(ir.error(op, message).help("tile the op by that size first"));
        }
        let outer = [&order[split..], &order[..split]].concat();
        let packing =
            Packing { outer, inner: inner.iter().map(|&(dim, size)| (dim, size.into())).collect() };

        let place = ir.home(whole).and_then(|home| ir.ancestor_in(home, op)).unwrap_or(op.0);
        let b = &mut ir.before(place);
        let is_ragged = ty.shape()[along] == DYNAMIC || ty.shape()[along] % width != 0;
        let padding = is_ragged.then(|| arith::zero(b, ty.element()));
        let sizes = packing.packed_sizes(b, whole);
        let dest = empty(b, ty, &sizes);
        let pack = Pack::create(b, whole, dest, padding, &packing);

        let b = &mut ir.before(op);
        let mut part = Slice::leading(&vec![Mixed::Static(1); inner.len()]);
        part.offsets[0] = affine::apply(b, Dim(0).floor_div(width), &[slice.offsets[along]]);
        for &dim in &order {
            part.offsets.push(if dim == along { 0.into() } else { slice.offsets[dim] });
            part.sizes.push(slice.sizes[dim]);
            part.strides.push(1.into());
        }
        let panel =
            shaped::extract_slice_as(b, pack.result(b), &part, &part.shape()[inner.len()..]);
        let mut form = Form::of(ir, op);
        let turned = AffineMap::of_dims(order.len(), order.iter().copied());
        form.inputs[input] = (panel, turned.after(&form.inputs[input].1));
        Ok(Panels { op: form.replace(ir, op).0, pack: pack.0 })
    })
}

/// The tensor behind the slices that made `value`, and the part of it that `value` is.
fn whole_of(b: &mut Builder, mut value: Value) -> (Value, Slice) {
    let mut slice = Slice::leading(&shaped::dims(b, value));
    while let Some(window) = b.defined_by::<Window>(value)
        && let outer = window.slice(b)
        && outer.sizes.len() == slice.sizes.len()
        && outer.has_unit_strides(b)
    {
        for (offset, start) in slice.offsets.iter_mut().zip(outer.offsets) {
            *offset = affine::add(b, *offset, start);
        }
        value = window.source(b);
    }
    (value, slice)
}
