//! Loads, stores, gathers and scatters.

use super::extent::{MASK_WITH_DIMS, VECTOR_WITH_DIMS, expect_type, extents, same_element};
use super::mask::Maskable;
use crate::dialects::interfaces::Destination;
use crate::ir::{
    AttrKind, Constraint, Ir, Op, OpSpec, Strided, Type, Types, Value, Verdict, is, kind, op,
    require,
};

const OFFSETS: Constraint = Constraint::new("a vector of integers or indices", |ty| {
    ty.is_vector() && ty.rank() > 0 && (ty.element().is_integer() || ty.element().is_index())
});
const FIXED_MASK: Constraint = Constraint::new("a vector of i1 with no scalable dim", |ty| {
    (MASK_WITH_DIMS.accepts)(ty) && !ty.is_scalable()
});
const STATIC_MEMREF: Constraint =
    Constraint::new("a memref of static shape", |ty| ty.is_memref() && ty.has_static_shape());

op! {
    /// Reads the block of the trailing dims that starts at `indices`.
    Load "vector.load" {
        operands { base: One(is::MEMREF.read()), indices: Many(is::INDEX) }
        optional { nontemporal: kind::Bool, alignment: kind::I64 }
        results { result: One(is::VECTOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Maskable::LIKE_RESULT.extension()],
        format: "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
        verify: |ir, op| verify_plain(ir, op, Load(op).base(ir), Load(op).result(ir)),
    }

    /// Writes the block of the trailing dims that starts at `indices`.
    Store "vector.store" {
        operands {
            value_to_store: One(is::VECTOR),
            base: One(is::MEMREF.written()),
            indices: Many(is::INDEX),
        }
        optional { nontemporal: kind::Bool, alignment: kind::I64 }
        traits: KNOWN_EFFECTS,
        interfaces: [Maskable::LIKE_FIRST_OPERAND.extension()],
        format: "$value_to_store `,` $base `[` $indices `]` attr-dict `:` \
                 type($base) `,` type($value_to_store)",
        verify: |ir, op| verify_plain(ir, op, Store(op).base(ir), Store(op).value_to_store(ir)),
    }

    /// A load whose off lanes come from `pass_thru`.
    MaskedLoad "vector.maskedload" {
        operands {
            base: One(is::MEMREF.read()),
            indices: Many(is::INDEX),
            mask: One(MASK_WITH_DIMS),
            pass_thru: One(VECTOR_WITH_DIMS),
        }
        optional { alignment: kind::I64 }
        inferred { result: One(VECTOR_WITH_DIMS) }
        traits: KNOWN_EFFECTS,
        interfaces: [Maskable::LIKE_RESULT.extension()],
        format: "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` \
                 type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        infer: type_of_last_operand,
        verify: verify_masked,
    }

    /// A store of the lanes that are on.
    MaskedStore "vector.maskedstore" {
        operands {
            base: One(is::MEMREF.written()),
            indices: Many(is::INDEX),
            mask: One(MASK_WITH_DIMS),
            value_to_store: One(VECTOR_WITH_DIMS),
        }
        optional { alignment: kind::I64 }
        traits: KNOWN_EFFECTS,
        interfaces: [Maskable::new(|ir, op| ir.ty(MaskedStore(op).mask(ir))).extension()],
        format: "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict `:` \
                 type($base) `,` type($mask) `,` type($value_to_store)",
        verify: verify_masked,
    }

    /// Fills the lanes that are on from consecutive elements.
    ExpandLoad "vector.expandload" {
        operands {
            base: One(is::MEMREF.read()),
            indices: Many(is::INDEX),
            mask: One(FIXED_MASK),
            pass_thru: One(VECTOR_WITH_DIMS),
        }
        optional { alignment: kind::I64 }
        inferred { result: One(VECTOR_WITH_DIMS) }
        traits: KNOWN_EFFECTS,
        format: "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` \
                 type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
        infer: type_of_last_operand,
        verify: verify_masked,
    }

    /// Writes the lanes that are on to consecutive elements.
    CompressStore "vector.compressstore" {
        operands {
            base: One(is::MEMREF.written()),
            indices: Many(is::INDEX),
            mask: One(FIXED_MASK),
            value_to_store: One(VECTOR_WITH_DIMS),
        }
        optional { alignment: kind::I64 }
        traits: KNOWN_EFFECTS,
        format: "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict `:` \
                 type($base) `,` type($mask) `,` type($value_to_store)",
        verify: verify_masked,
    }

    /// Lane `l` is the element `indices[l]` places after `offsets`, in the row-major order of the
    /// base's shape, whatever its strides.
    Gather "vector.gather" {
        operands {
            base: One(is::TENSOR_OR_MEMREF.read()),
            offsets: Many(is::INDEX),
            indices: One(OFFSETS),
            mask: One(MASK_WITH_DIMS),
            pass_thru: One(VECTOR_WITH_DIMS),
        }
        optional { alignment: kind::I64 }
        inferred { result: One(VECTOR_WITH_DIMS) }
        traits: KNOWN_EFFECTS,
        interfaces: [Maskable::LIKE_RESULT],
        format: "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` \
                 type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) \
                 `into` type($result)",
        infer: type_of_last_operand,
        verify: verify_indexed,
    }

    /// The inverse of [`Gather`]. Of lanes with the same index, the last wins.
    Scatter "vector.scatter" {
        operands {
            base: One(is::TENSOR_OR_MEMREF.read().written()),
            offsets: Many(is::INDEX),
            indices: One(OFFSETS),
            mask: One(MASK_WITH_DIMS),
            value_to_store: One(VECTOR_WITH_DIMS),
        }
        optional { alignment: kind::I64 }
        results { result: Optional(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [
            Maskable::new(|ir, op| ir.ty(Scatter(op).mask(ir))).extension(),
            Destination { group: "base" },
        ],
        format: "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict \
                 `:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) \
                 (`->` type($result)^)?",
        verify: |ir, op| {
            verify_indexed(ir, op)?;
            verify_new_version(ir, op, Scatter(op).base(ir))
        },
    }

    /// Views a dense memref of scalars as one of vectors.
    TypeCast "vector.type_cast" {
        operands { memref: One(STATIC_MEMREF) }
        results { result: One(is::MEMREF) }
        traits: PURE | VIEW,
        format: "$memref attr-dict `:` type($memref) `to` type($result)",
        verify: verify_type_cast,
    }
}

fn type_of_last_operand(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    Some(Types::from_elem(ir.ty(*spec.operands.last()?), 1))
}

pub(super) fn verify_index_count(base: Type, count: usize) -> Verdict {
    require!(count == base.rank(), "needs one index for each dim of {base}, not {count}");
    Ok(())
}

/// Checks that a write returns the new tensor, and nothing for a memref.
pub(super) fn verify_new_version(ir: &Ir, op: Op, base: Value) -> Verdict {
    let expected = Some(ir.ty(base)).filter(|ty| ty.is_tensor());
    require!(
        ir.types(ir.results(op))[..] == *expected.as_slice(),
        "must return a tensor of its base's type, and nothing for a memref"
    );
    Ok(())
}

fn verify_alignment(ir: &Ir, op: Op) -> Verdict {
    let bytes = ir.attr(op, "alignment").and_then(kind::I64::read).unwrap_or(1);
    require!(bytes > 0 && bytes.count_ones() == 1, "needs an alignment that is a power of two");
    Ok(())
}

fn verify_plain(ir: &Ir, op: Op, base: Value, vector: Value) -> Verdict {
    let (base, ty) = (ir.ty(base), ir.ty(vector));
    verify_alignment(ir, op)?;
    verify_index_count(base, ir.operand_range(op, ir.def(op).operands.len() - 1).len())?;
    let one_lane = !ty.is_scalable() && ty.element_count() == Some(1);
    let unit_stride =
        base.strided().is_some_and(|layout| layout.strides.last().is_none_or(|&step| step == 1));
    require!(one_lane || unit_stride, "needs a stride of 1 in the last dim of {base}");
    require!(ty.rank() <= base.rank(), "cannot access {base} with {ty}, which has more dims");
    if base.element().is_vector() {
        return expect_type(ir, "a vector", vector, base.element());
    }

    same_element(base, ty)
}

/// Checks `base[indices], mask, vector`, or what is left of a gather's operands without its lanes.
fn verify_access(ir: &Ir, op: Op, index_count: usize) -> Verdict {
    let &[base, .., mask, vector] = ir.operands(op) else { return Ok(()) };
    verify_alignment(ir, op)?;
    verify_index_count(ir.ty(base), index_count)?;
    let (element, ty) = (ir.ty(base).element(), ir.ty(vector));
    require!(element == ty.element(), "needs a vector of {element}, not {ty}");
    expect_type(ir, "a mask", mask, ty.with_element(Type::I1))
}

fn verify_masked(ir: &Ir, op: Op) -> Verdict {
    verify_access(ir, op, ir.operands(op).len() - 3)
}

fn verify_indexed(ir: &Ir, op: Op) -> Verdict {
    let &[.., indices, _, vector] = ir.operands(op) else { return Ok(()) };
    let (indices, ty) = (ir.ty(indices), ir.ty(vector));
    require!(
        extents(indices) == extents(ty),
        "needs an index for each lane of {ty}, not {indices}"
    );
    verify_access(ir, op, ir.operands(op).len() - 4)
}

fn verify_type_cast(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = (ir.ty(TypeCast(op).memref(ir)), ir.ty(ir.result(op)));
    let dense = from.strided() == Some(Strided::row_major(from.shape()));
    require!(dense && to.layout().is_none(), "needs memrefs with the identity layout");
    require!(from.space() == to.space(), "cannot change the memory space");
    same_element(from.element(), to.element())?;
    let all_dims = |ty: Type| [ty.shape(), ty.element().shape()].concat();
    require!(all_dims(from) == all_dims(to), "needs the same dims, in all, in {to} as in {from}");
    Ok(())
}
