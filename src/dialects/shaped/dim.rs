//! The sizes of tensors and memrefs.

use crate::dialects::interfaces::Size;
use crate::dialects::{arith, memref, tensor};
use crate::ir::{
    Attr, Builder, DYNAMIC, Folded, Ir, Mixed, Mixeds, Op, Type, Value, Values, Verdict, View,
    require,
};

/// A `tensor.dim` or a `memref.dim`.
#[derive(Clone, Copy)]
pub struct Dim(pub Op);

impl From<Dim> for Op {
    fn from(view: Dim) -> Self {
        view.0
    }
}

impl View for Dim {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        (ir.is::<tensor::Dim>(op) || ir.is::<memref::Dim>(op)).then_some(Self(op))
    }
}

impl Dim {
    pub fn source(self, ir: &Ir) -> Value {
        ir.operands(self)[0]
    }

    /// The dim asked for, if it is a constant within the source's rank. The op then cannot fail.
    pub fn constant_dim(self, ir: &Ir) -> Option<usize> {
        let dim = usize::try_from(ir.constant_int(ir.operands(self)[1])?).ok()?;
        (dim < ir.ty(self.source(ir)).rank()).then_some(dim)
    }
}

/// The size of dim `dim` of a ranked tensor or memref. It builds a `dim` op only when no op says
/// what the size is, and may be static although the type's is not.
pub fn dim(b: &mut Builder, shaped: Value, dim: usize) -> Mixed {
    match Size::of(b, shaped, dim) {
        Size::Is(size) => size,
        Size::SameAs(source, dim) => {
            let def = if b.ty(source).is_tensor() { tensor::Dim::DEF } else { memref::Dim::DEF };
            let index = arith::index(b, dim as i64);
            b.value(def, &[source, index]).into()
        }
    }
}

pub fn dims(b: &mut Builder, shaped: Value) -> Mixeds {
    (0..b.ty(shaped).rank()).map(|at| dim(b, shaped, at)).collect()
}

/// The size of a dim, static exactly if the type's is, so that a slice keeps that part of the type.
fn typed_dim(b: &mut Builder, value: Value, dim: usize) -> Mixed {
    let size = self::dim(b, value, dim);
    if b.ty(value).shape()[dim] == DYNAMIC { arith::value_of(b, size).into() } else { size }
}

pub fn typed_dims(b: &mut Builder, value: Value) -> Mixeds {
    (0..b.ty(value).rank()).map(|dim| typed_dim(b, value, dim)).collect()
}

/// A value for each `?` in the type of `shaped`: what an allocation of that type needs.
pub fn dynamic_sizes(b: &mut Builder, shaped: Value) -> Values {
    let unknown = b.ty(shaped).shape().iter().enumerate().filter(|(_, size)| **size == DYNAMIC);
    unknown
        .map(|(at, _)| {
            let size = dim(b, shaped, at);
            arith::value_of(b, size)
        })
        .collect()
}

/// Whether two sizes plainly agree. One that is the result of a `dim` op counts as that dim.
pub fn same_size(ir: &Ir, first: Size, second: Size) -> bool {
    let traced = |size| {
        let Size::Is(size) = size else { return size };
        let asked = size.as_value().and_then(|size| ir.defined_by::<Dim>(size));
        let origin = asked.and_then(|op| Some(Size::of(ir, op.source(ir), op.constant_dim(ir)?)));
        origin.unwrap_or(Size::Is(ir.mixed(size)))
    };
    match (traced(first), traced(second)) {
        (Size::Is(a), Size::Is(b)) => a == b,
        (Size::SameAs(a, i), Size::SameAs(b, j)) => (a, i) == (b, j),
        _ => false,
    }
}

/// The size of a result of an op that lists a value for each `?` in its type.
pub fn listed_size(ir: &Ir, result: Value, dynamic: &[Value], dim: usize) -> Option<Size> {
    Mixed::join(ir.ty(result).shape(), dynamic).get(dim).copied().map(Size::Is)
}

pub fn verify_dynamic_sizes(ty: Type, dynamic: &[Value]) -> Verdict {
    let (needed, given) =
        (ty.shape().iter().filter(|&&size| size == DYNAMIC).count(), dynamic.len());
    require!(needed == given, "needs {needed} dynamic sizes for {ty}, not {given}");
    Ok(())
}

pub fn verify_dim(ir: &Ir, op: Op) -> Verdict {
    let ty = ir.ty(Dim(op).source(ir));
    require!(!ty.is_ranked() || ty.rank() > 0, "needs a source with dims, not {ty}");
    Ok(())
}

pub fn fold_dim(ir: &Ir, op: Op) -> Option<Folded> {
    match Size::of(ir, Dim(op).source(ir), Dim(op).constant_dim(ir)?) {
        Size::Is(Mixed::Static(size)) => Some(Folded::Constant(Attr::index(size))),
        Size::Is(Mixed::Dynamic(size)) => Some(Folded::Value(size)),
        Size::SameAs(..) => None,
    }
}

pub fn fold_rank(ir: &Ir, op: Op) -> Option<Folded> {
    let ty = ir.ty(ir.operands(op)[0]);
    ty.is_ranked().then(|| Folded::Constant(Attr::index(ty.rank() as i64)))
}
