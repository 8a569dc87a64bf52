//! Offsets, sizes and strides, as slices of tensors and views of memrefs list them.

use smallvec::SmallVec;

use super::dim::same_size;
use super::{same_element, with_shape};
use crate::dialects::interfaces::Size;
use crate::dialects::{arith, memref, tensor};
use crate::ir::{
    Attr, Builder, DYNAMIC, Ir, Mixed, Mixeds, Op, OpDef, OpSpec, Shape, Type, Value, Verdict,
    View, require,
};

/// Marks an op whose last three operand groups, with their static attributes, make a [`Slice`].
pub struct Sliced;

const STATICS: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];

/// The elements at `offsets[d] + i * strides[d]`, for each `i` below `sizes[d]`, in each dim `d`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    pub offsets: Mixeds,
    pub sizes: Mixeds,
    pub strides: Mixeds,
}

impl Slice {
    /// A slice with unit strides.
    pub fn new(offsets: &[Mixed], sizes: &[Mixed]) -> Self {
        let strides = Mixeds::from_elem(Mixed::Static(1), sizes.len());
        Self { offsets: offsets.into(), sizes: sizes.into(), strides }
    }

    /// A slice from the origin, with unit strides.
    pub fn leading(sizes: &[Mixed]) -> Self {
        Self::new(&Mixeds::from_elem(Mixed::Static(0), sizes.len()), sizes)
    }

    /// The lists, as written, of an op that has them: `tensor.extract_slice`, `insert_slice`,
    /// `parallel_insert_slice`, `memref.subview` or `reinterpret_cast`.
    pub fn of(ir: &Ir, op: impl Into<Op>) -> Self {
        let op = op.into();
        let [offsets, sizes, strides] =
            [0, 1, 2].map(|list| Mixed::join(statics(ir, op, list), dynamics(ir, op, list)));
        Self { offsets, sizes, strides }
    }

    pub fn lists(&self) -> [&Mixeds; 3] {
        [&self.offsets, &self.sizes, &self.strides]
    }

    /// The same slice, with every constant static.
    pub fn folded(&self, ir: &Ir) -> Self {
        let [offsets, sizes, strides] =
            self.lists().map(|list| list.iter().map(|&entry| ir.mixed(entry)).collect());
        Self { offsets, sizes, strides }
    }

    /// The sizes as a type has them.
    pub fn shape(&self) -> Shape {
        Mixed::split(&self.sizes).0
    }

    pub fn has_unit_strides(&self, ir: &Ir) -> bool {
        self.strides.iter().all(|&stride| ir.constant_int(stride) == Some(1))
    }

    /// Whether it plainly covers all of `whole`.
    pub fn is_all_of(&self, ir: &Ir, whole: Value) -> bool {
        let full =
            |(dim, &size): (usize, &Mixed)| same_size(ir, Size::Is(size), Size::of(ir, whole, dim));
        self.offsets.iter().all(|&offset| ir.constant_int(offset) == Some(0))
            && self.has_unit_strides(ir)
            && self.sizes.iter().enumerate().all(full)
    }

    /// The dims that a part of shape `reduced` keeps, if it only leaves out unit dims.
    pub fn kept_dims(&self, reduced: &[i64]) -> Option<SmallVec<[usize; 4]>> {
        let mut kept = SmallVec::new();
        for (dim, size) in self.shape().into_iter().enumerate() {
            if reduced.get(kept.len()) == Some(&size) {
                kept.push(dim);
            } else if size != 1 {
                return None;
            }
        }
        (kept.len() == reduced.len()).then_some(kept)
    }

    /// The first dim in which the static entries alone show that it does not lie within `shape`.
    /// MLIR rejects such a slice even where it never runs.
    pub fn dim_outside(&self, shape: &[i64]) -> Option<usize> {
        (0..shape.len()).find(|&dim| {
            let [offset, size, stride] =
                self.lists().map(|list| list[dim].as_static().map(i128::from));
            let reach = size.zip(stride).map_or(0, |(size, stride)| ((size - 1) * stride).max(0));
            let past = |offset| shape[dim] != DYNAMIC && offset + reach >= shape[dim].into();
            offset.is_some_and(|offset| offset < 0 || past(offset))
        })
    }

    /// An op of kind `def` with the operands `leading` and then these lists.
    pub fn spec(&self, def: &'static OpDef, leading: &[Value]) -> OpSpec {
        let spec = leading.iter().fold(OpSpec::new(def), |spec, &value| spec.operands(&[value]));
        self.lists().into_iter().zip(STATICS).fold(spec, |spec, (list, name)| {
            let (statics, values) = Mixed::split(list);
            spec.operands(&values).attr(name, Attr::i64s(&statics))
        })
    }

    /// The same slice, with the offsets that would make it invalid in `whole` hidden in values.
    /// Code that never runs, such as an unrolled edge tile, may have those.
    pub fn valid_in(&self, b: &mut Builder, whole: Type) -> Self {
        let mut slice = self.clone();
        while let Some(dim) = slice.dim_outside(whole.shape()) {
            slice.offsets[dim] = arith::value_of(b, slice.offsets[dim]).into();
        }
        slice
    }
}

fn statics(ir: &Ir, op: Op, list: usize) -> &[i64] {
    if let Some(Attr::DenseArray(entries, _)) = ir.attr(op, STATICS[list]) { entries } else { &[] }
}

fn dynamics(ir: &Ir, op: Op, list: usize) -> &[Value] {
    ir.operand_group(op, ir.def(op).operands.len() - STATICS.len() + list)
}

/// A `tensor.extract_slice` or a `memref.subview`.
#[derive(Clone, Copy)]
pub struct Window(pub Op);

impl From<Window> for Op {
    fn from(view: Window) -> Self {
        view.0
    }
}

impl View for Window {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        (ir.is::<tensor::ExtractSlice>(op) || ir.is::<memref::SubView>(op)).then_some(Self(op))
    }
}

impl Window {
    pub fn source(self, ir: &Ir) -> Value {
        ir.operands(self)[0]
    }

    pub fn slice(self, ir: &Ir) -> Slice {
        Slice::of(ir, self)
    }

    /// For each dim of the result, the dim of the source that it runs along.
    pub fn kept_dims(self, ir: &Ir) -> SmallVec<[usize; 4]> {
        let kept = self.slice(ir).kept_dims(ir.ty(ir.result(self)).shape());
        kept.expect("the verifier checks the shape of a slice")
    }
}

/// A `tensor.extract_slice` or `memref.subview` of `source`, of the same rank.
pub fn extract_slice(b: &mut Builder, source: Value, slice: &Slice) -> Value {
    extract_slice_as(b, source, slice, &slice.shape())
}

/// Like [`extract_slice`], for a `shape` that may leave out unit dims.
pub fn extract_slice_as(b: &mut Builder, source: Value, slice: &Slice, shape: &[i64]) -> Value {
    let whole = b.ty(source);
    let slice = slice.valid_in(b, whole);
    let (def, ty) = if whole.is_tensor() {
        (tensor::ExtractSlice::DEF, with_shape(whole, shape))
    } else {
        let kept = slice.kept_dims(shape).unwrap_or_default();
        (memref::SubView::DEF, memref::subview_type(whole, &slice, &kept))
    };
    let op = b.op(slice.spec(def, &[source]).results(&[ty]));
    b.result(op)
}

/// `dest` with `slice` replaced by `part`. On memrefs that is a copy, and the result is `dest`.
pub fn insert_slice(b: &mut Builder, part: Value, dest: Value, slice: &Slice) -> Value {
    let (part_type, whole) = (b.ty(part), b.ty(dest));
    // A full-rank part may know more or fewer sizes than the slice does.
    let shape =
        if part_type.rank() == whole.rank() { slice.shape() } else { part_type.shape().into() };
    if whole.is_memref() {
        let target = extract_slice_as(b, dest, slice, &shape);
        memref::Copy::build(b, part, target);
        return dest;
    }
    let part = super::cast(b, part, with_shape(part_type, &shape));
    let spec = slice.valid_in(b, whole).spec(tensor::InsertSlice::DEF, &[part, dest]);
    let op = b.op(spec);
    b.result(op)
}

pub fn slice_size(ir: &Ir, op: Op, part: Value, dim: usize) -> Option<Size> {
    if ir.ty(part).rank() == statics(ir, op, 1).len() {
        return Some(Size::Is(Mixed::join(statics(ir, op, 1), dynamics(ir, op, 1))[dim]));
    }
    let slice = Slice::of(ir, op);
    Some(Size::Is(slice.sizes[slice.kept_dims(ir.ty(part).shape())?[dim]]))
}

/// Checks that the offsets, sizes and strides have these `lengths`.
pub fn verify_lists(ir: &Ir, op: Op, lengths: [usize; 3]) -> Verdict {
    for (list, what) in ["offsets", "sizes", "strides"].into_iter().enumerate() {
        let (statics, length) = (statics(ir, op, list), lengths[list]);
        require!(statics.len() == length, "needs {length} {what}, not {}", statics.len());
        let unknown = statics.iter().filter(|&&entry| entry == DYNAMIC).count();
        require!(unknown == dynamics(ir, op, list).len(), "needs {unknown} dynamic {what}");
        let signs_fit =
            what == "strides" || statics.iter().all(|&entry| entry >= 0 || entry == DYNAMIC);
        require!(signs_fit, "needs {what} that are not negative");
    }
    Ok(())
}

/// Checks that the op's slice lies in a value of type `whole`, and has the shape of `part`.
pub fn verify_slice(ir: &Ir, op: Op, whole: Type, part: Type) -> Verdict {
    verify_lists(ir, op, [whole.rank(); 3])?;
    same_element(whole, part)?;
    let slice = Slice::of(ir, op);
    require!(
        slice.kept_dims(part.shape()).is_some(),
        "needs the slice to have the shape of {}, less any unit dims, not that of {part}",
        with_shape(whole, &slice.shape())
    );
    match slice.dim_outside(whole.shape()) {
        Some(dim) => Err(format!("has a slice that runs out of {whole} in dim {dim}")),
        None => Ok(()),
    }
}
