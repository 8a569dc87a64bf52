//! What tensors and memrefs have in common: sizes, elements, slices and reshapes.

use std::ops::Range;
use std::rc::Rc;

use crate::dialects::scalar::integer;
use crate::dialects::shaped::{Slice, Window};
use crate::dialects::{memref, tensor};
use crate::interpreter::decode::{Action, Decoder, Table, action};
use crate::interpreter::failure::{Clash, Run, Site, Stop, ensure};
use crate::interpreter::machine::Machine;
use crate::interpreter::store::Kind;
use crate::interpreter::value::{Content, Lane};
use crate::interpreter::view::View;
use crate::ir::{Mixeds, Op, Shape, Value, Values};

pub static OPS: Table = &[
    (tensor::Dim::DEF, |d, op| dim(d, op, tensor::Dim(op).source(d), tensor::Dim(op).index(d))),
    (memref::Dim::DEF, |d, op| dim(d, op, memref::Dim(op).source(d), memref::Dim(op).index(d))),
    (tensor::Rank::DEF, |d, op| rank(d, op, tensor::Rank(op).tensor(d))),
    (memref::Rank::DEF, |d, op| rank(d, op, memref::Rank(op).memref(d))),
    (tensor::Cast::DEF, |d, op| cast(d, op, tensor::Cast(op).source(d))),
    (memref::Cast::DEF, |d, op| cast(d, op, memref::Cast(op).source(d))),
    (tensor::ExtractSlice::DEF, window),
    (memref::SubView::DEF, window),
    (tensor::Extract::DEF, |d, op| {
        let extract = tensor::Extract(op);
        read_element(d, op, extract.tensor(d), listed(extract.indices(d)))
    }),
    (memref::Load::DEF, |d, op| {
        read_element(d, op, memref::Load(op).memref(d), listed(memref::Load(op).indices(d)))
    }),
    (tensor::Insert::DEF, |d, op| {
        let insert = tensor::Insert(op);
        write_element(d, op, insert.scalar(d), insert.dest(d), listed(insert.indices(d)))
    }),
    (memref::Store::DEF, |d, op| {
        let store = memref::Store(op);
        write_element(d, op, store.value(d), store.memref(d), listed(store.indices(d)))
    }),
    (tensor::ExpandShape::DEF, |d, op| {
        let view = tensor::ExpandShape(op);
        expand(d, op, view.src(d), view.reassociation(d), view.mixed_output_shape(d))
    }),
    (memref::ExpandShape::DEF, |d, op| {
        let view = memref::ExpandShape(op);
        expand(d, op, view.src(d), view.reassociation(d), view.mixed_output_shape(d))
    }),
    (tensor::CollapseShape::DEF, |d, op| {
        collapse(
            d,
            op,
            tensor::CollapseShape(op).src(d),
            tensor::CollapseShape(op).reassociation(d),
        )
    }),
    (memref::CollapseShape::DEF, |d, op| {
        collapse(
            d,
            op,
            memref::CollapseShape(op).src(d),
            memref::CollapseShape(op).reassociation(d),
        )
    }),
    (tensor::Reshape::DEF, |d, op| {
        reshape(d, op, tensor::Reshape(op).source(d), tensor::Reshape(op).shape(d))
    }),
    (memref::Reshape::DEF, |d, op| {
        reshape(d, op, memref::Reshape(op).source(d), memref::Reshape(op).shape(d))
    }),
];

/// How an access gets its indices.
pub trait Subscripts: Fn(&Machine) -> Run<Shape> + 'static {}

impl<F: Fn(&Machine) -> Run<Shape> + 'static> Subscripts for F {}

pub fn listed(indices: Values) -> impl Subscripts {
    move |m: &Machine| m.indices(&indices)
}

pub fn read_element(d: &Decoder, op: Op, source: Value, at: impl Subscripts) -> Run<Action> {
    d.define(op, move |m| {
        let view = m.view(source)?;
        m.load(view, view.position(&at(m)?)?)
    })
}

pub fn write_element(
    d: &Decoder,
    op: Op,
    value: Value,
    target: Value,
    at: impl Subscripts,
) -> Run<Action> {
    let write =
        move |m: &Machine, view: &View| m.store(view, view.position(&at(m)?)?, m.lanes(value));
    if d.ty(target).is_memref() {
        return action(move |m| write(m, m.view(target)?));
    }
    d.update(op, target, move |m, view| write(m, view))
}

/// The action of an op that makes a view and that may be run early, where its operands make no
/// sense. Its failure is put off until the view is used.
pub fn define_view(
    d: &Decoder,
    op: Op,
    source: Value,
    make: impl Fn(&mut Machine, &Rc<View>) -> Run<View> + 'static,
) -> Run<Action> {
    let (name, site) = (d.name(op), Site::of(d, op));
    let fails_at_once = d.program.options.strict && d.result_type(op).is_tensor();
    d.define(op, move |m| match m.view(source).cloned().and_then(|source| make(m, &source)) {
        Err(stop) if !fails_at_once => Ok(Content::Broken(stop.at(name, site))),
        view => view.map(Content::from),
    })
}

fn dim(d: &Decoder, op: Op, source: Value, dim: Value) -> Run<Action> {
    d.define(op, move |m| {
        let (sizes, dim) = (&m.view(source)?.sizes, m.index(dim)?);
        ensure!(
            (dim as usize) < sizes.len(),
            "asks for dim {dim} of a value of rank {}",
            sizes.len()
        );
        Ok(Lane::index(sizes[dim as usize]))
    })
}

fn rank(d: &Decoder, op: Op, source: Value) -> Run<Action> {
    d.define(op, move |m| Ok(Lane::index(m.view(source)?.sizes.len() as i64)))
}

fn cast(d: &Decoder, op: Op, source: Value) -> Run<Action> {
    let ty = d.result_type(op);
    define_view(d, op, source, move |_, view| view.check_type(ty).map(|()| View::clone(view)))
}

/// The offsets, sizes and strides of an op that has them.
pub struct SliceOf(Slice);

impl SliceOf {
    pub fn decode(d: &Decoder, op: Op) -> Self {
        Self(Slice::of(d, op))
    }

    pub fn lists(&self, m: &Machine) -> Run<[Shape; 3]> {
        Ok([m.indices(&self.0.offsets)?, m.indices(&self.0.sizes)?, m.indices(&self.0.strides)?])
    }

    pub fn of(&self, m: &Machine, whole: &View) -> Run<View> {
        let [offsets, sizes, steps] = self.lists(m)?;
        whole.slice(&offsets, &sizes, &steps)
    }
}

fn window(d: &Decoder, op: Op) -> Run<Action> {
    let (slice, kept) = (SliceOf::decode(d, op), Window(op).kept_dims(d));
    define_view(d, op, Window(op).source(d), move |m, whole| Ok(slice.of(m, whole)?.select(&kept)))
}

fn expand(
    d: &Decoder,
    op: Op,
    source: Value,
    groups: Vec<Range<usize>>,
    sizes: Mixeds,
) -> Run<Action> {
    define_view(d, op, source, move |m, view| {
        let sizes = m.indices(&sizes)?;
        let mut strides = Shape::from_elem(1, sizes.len());
        for (dim, group) in groups.iter().enumerate() {
            let mut stride = view.strides[dim];
            for inner in group.clone().rev() {
                (strides[inner], stride) = (stride, stride.wrapping_mul(sizes[inner]));
            }
            let (whole, parts) = (view.sizes[dim], &sizes[group.clone()]);
            let product = parts
                .iter()
                .try_fold(1i64, |all, &size| all.checked_mul(size).filter(|_| size >= 0));
            ensure!(
                product == Some(whole) => product.map(|product| Clash::Unequal(whole, product)),
                "cannot split a dim of size {whole} into {parts:?}"
            );
        }
        Ok(view.with_layout(view.offset, sizes, strides))
    })
}

/// A tensor with the elements of `view`, dense; a memref as it is.
fn packed(m: &mut Machine, view: &Rc<View>) -> Run<Rc<View>> {
    let is_ready = view.is_dense() || view.store.kind.get() != Kind::Tensor;
    if is_ready { Ok(view.clone()) } else { m.tensor_copy(view).map(Rc::new) }
}

fn collapse(d: &Decoder, op: Op, source: Value, groups: Vec<Range<usize>>) -> Run<Action> {
    define_view(d, op, source, move |m, view| {
        let view = packed(m, view)?;
        let (mut sizes, mut strides) = (Shape::new(), Shape::new());
        for group in &groups {
            let mut dims = group.clone().rev().filter(|&dim| view.sizes[dim] != 1).peekable();
            let (mut size, stride) = (1i64, view.strides[*dims.peek().unwrap_or(&(group.end - 1))]);
            for dim in dims {
                let follows = view.strides[dim] == stride.wrapping_mul(size) || view.count() == 0;
                ensure!(
                    follows,
                    "merges dims that are not contiguous: the strides are {:?}",
                    view.strides
                );
                size = size.saturating_mul(view.sizes[dim]);
            }
            sizes.push(size);
            strides.push(stride);
        }
        ensure!(!groups.is_empty() || view.count() == 1, "drops dims of sizes {:?}", view.sizes);
        Ok(view.with_layout(view.offset, sizes, strides))
    })
}

/// The elements of a tensor or memref of integers.
pub fn integers(m: &Machine, view: &View) -> Run<Vec<i64>> {
    let width = view.element.ty.bits().ok_or_else(|| Stop::unsupported("needs integers"))?;
    m.read_all(view).map(|lane| Ok(integer::signed(lane?.defined()?, width) as i64)).collect()
}

fn reshape(d: &Decoder, op: Op, source: Value, shape: Value) -> Run<Action> {
    let ty = d.result_type(op);
    define_view(d, op, source, move |m, view| {
        let sizes = integers(m, m.view(shape)?)?;
        let view = packed(m, view)?.reshaped(sizes.into())?;
        view.check_type(ty).map(|()| view)
    })
}
