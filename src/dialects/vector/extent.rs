//! The dims of vector types, and the ops that count lanes.

use smallvec::SmallVec;

use crate::dialects::arith;
use crate::ir::{Builder, Constraint, Ir, Mixed, Type, TypeKind, Value, Verdict, is, op, require};

/// One dim of a vector: `size` lanes, times `vscale` if it is scalable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    pub size: i64,
    pub scalable: bool,
}

pub type Extents = SmallVec<[Extent; 4]>;

impl Extent {
    pub const UNIT: Self = Self::fixed(1);

    pub const fn fixed(size: i64) -> Self {
        Self { size, scalable: false }
    }

    /// The number of lanes at run time.
    pub fn lanes(self, b: &mut Builder) -> Mixed {
        if !self.scalable {
            return self.size.into();
        }
        let factors = [Vscale::build(b).res(b), arith::index(b, self.size)];
        b.value(&arith::MULI, &factors).into()
    }
}

/// The dims of a vector type; none for a scalar.
pub fn extents(ty: Type) -> Extents {
    each_extent(ty).collect()
}

/// The same, one by one.
pub fn each_extent(ty: Type) -> impl Iterator<Item = Extent> {
    let dims = ty.shape().iter().zip(ty.scalable_dims());
    dims.map(|(&size, &scalable)| Extent { size, scalable })
}

/// The vector type with these dims; 0-D if there are none.
pub fn type_of(extents: &[Extent], element: Type) -> Type {
    let (mut shape, mut scalable) = (SmallVec::new(), SmallVec::new());
    for extent in extents {
        shape.push(extent.size);
        scalable.push(extent.scalable);
    }
    Type::new(TypeKind::Vector { shape, scalable, element })
}

/// Like [`type_of`], but with no dims it is the scalar itself.
pub(super) fn type_or_scalar(extents: &[Extent], element: Type) -> Type {
    if extents.is_empty() { element } else { type_of(extents, element) }
}

pub(super) const VECTOR_WITH_DIMS: Constraint =
    Constraint::new("a vector of rank 1 or more", |ty| ty.is_vector() && ty.rank() > 0);
pub(super) const MASK_WITH_DIMS: Constraint =
    Constraint::new("a vector of i1 of rank 1 or more", |ty| {
        (is::MASK.accepts)(ty) && ty.rank() > 0
    });
pub(super) const FIXED_VECTOR: Constraint =
    Constraint::new("a vector with no scalable dim", |ty| ty.is_vector() && !ty.is_scalable());
pub(super) const SCALAR_OR_VECTOR: Constraint =
    Constraint::new("a scalar or a vector", |ty| ty.is_vector() || !ty.is_shaped());

/// Checks that `value`, which the message calls `role`, has type `expected`.
pub(super) fn expect_type(ir: &Ir, role: &str, value: Value, expected: Type) -> Verdict {
    let found = ir.ty(value);
    require!(found == expected, "needs {role} of type {expected}, not {found}");
    Ok(())
}

pub(super) fn same_element(first: Type, second: Type) -> Verdict {
    require!(
        first.element() == second.element(),
        "needs {first} and {second} to have the same element type"
    );
    Ok(())
}

op! {
    /// The run-time factor of scalable dims.
    Vscale "vector.vscale" {
        inferred { res: One(is::INDEX) }
        traits: PURE,
        format: "attr-dict",
        infer: |_, _| Some([Type::INDEX][..].into()),
    }

    /// The lane numbers 0, 1, 2, ...
    Step "vector.step" {
        results {
            result: One(Constraint::new("a 1-D vector of index", |ty| {
                ty.is_vector() && ty.rank() == 1 && ty.element().is_index()
            }))
        }
        traits: PURE,
        format: "attr-dict `:` type($result)",
    }
}
