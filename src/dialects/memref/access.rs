//! Ops that read and write the elements of a memref.

use super::Alignment;
use crate::dialects::arith::AtomicKind;
use crate::dialects::shaped::{
    self, same_element, same_shape, same_type, verify_access, verify_indices,
};
use crate::ir::{Access, Constraint, Ir, Op, Traits, Verdict, is, kind, op, require};

const NUMBER: Constraint =
    Constraint::new("a signless integer or a float", |ty| ty.is_signless() || ty.is_float());

op! {
    /// Reads one element.
    Load "memref.load" {
        operands { memref: One(is::MEMREF.read()), indices: Many(is::INDEX) }
        optional { nontemporal: kind::Bool, alignment: Alignment }
        inferred { result: One(is::ANY) }
        traits: KNOWN_EFFECTS,
        format: "$memref `[` $indices `]` attr-dict `:` type($memref)",
        infer: shaped::infer_element_of_first,
        verify: |ir, op| {
            verify_access(ir, Load(op).memref(ir), &Load(op).indices(ir), ir.result(op))
        },
    }

    /// Writes one element.
    Store "memref.store" {
        operands {
            value: One(is::ANY),
            memref: One(is::MEMREF.written()),
            indices: Many(is::INDEX),
        }
        optional { nontemporal: kind::Bool, alignment: Alignment }
        traits: KNOWN_EFFECTS,
        format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
        verify: |ir, op| {
            verify_access(ir, Store(op).memref(ir), &Store(op).indices(ir), Store(op).value(ir))
        },
    }

    /// Copies all elements between two memrefs of one shape and any layouts.
    Copy "memref.copy" {
        operands { source: One(is::ANY_MEMREF.read()), target: One(is::ANY_MEMREF.written()) }
        traits: KNOWN_EFFECTS,
        format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
        verify: |ir, op| {
            let (from, to) = (ir.ty(Copy(op).source(ir)), ir.ty(Copy(op).target(ir)));
            same_element(from, to).and(same_shape(from, to))
        },
    }

    /// A hint that an element will soon be needed. It counts as a write so that it is kept.
    Prefetch "memref.prefetch" {
        operands { memref: One(is::MEMREF.written()), indices: Many(is::INDEX) }
        attributes {
            is_write as "isWrite": kind::Bool,
            locality_hint as "localityHint": kind::I32,
            is_data_cache as "isDataCache": kind::Bool,
        }
        traits: KNOWN_EFFECTS,
        format: "$memref `[` $indices `]` `,` @prefetch_hints attr-dict `:` type($memref)",
        verify: |ir, op| {
            require!(
                (0..=3).contains(&Prefetch(op).locality_hint(ir)),
                "needs a locality from 0 to 3"
            );
            verify_indices(ir, Prefetch(op).memref(ir), &Prefetch(op).indices(ir))
        },
    }

    /// Combines `value` into one element in one step, and gives the element's old value.
    AtomicRmw "memref.atomic_rmw" {
        operands {
            value: One(NUMBER),
            memref: One(is::MEMREF.read().written()),
            indices: Many(is::INDEX),
        }
        attributes { kind: AtomicKind }
        results { result: One(NUMBER) }
        traits: KNOWN_EFFECTS,
        format: "$kind $value `,` $memref `[` $indices `]` attr-dict `:` \
                 `(` type($value) `,` type($memref) `)` `->` type($result)",
        verify: verify_atomic,
    }

    /// Replaces one element, in one step, by what its region makes of it.
    GenericAtomicRmw "memref.generic_atomic_rmw" {
        operands { memref: One(is::MEMREF.read().written()), indices: Many(is::INDEX) }
        inferred { result: One(NUMBER) }
        regions { atomic_body }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK,
        format: "$memref `[` $indices `]` `:` type($memref) $atomic_body attr-dict",
        infer: shaped::infer_element_of_first,
        verify: verify_generic_atomic,
        terminator: AtomicYield::DEF,
    }

    /// Gives the new value of the element of a `memref.generic_atomic_rmw`.
    AtomicYield "memref.atomic_yield" {
        operands { value: One(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["memref.generic_atomic_rmw"],
        format: "$value attr-dict `:` type($value)",
    }
}

/// Whether `kind` combines floats rather than integers; `None` if it takes both.
fn takes_floats(kind: AtomicKind) -> Option<bool> {
    use AtomicKind::*;
    (kind != Assign)
        .then_some(matches!(kind, AddF | MulF | MaximumF | MaxNumF | MinimumF | MinNumF))
}

fn verify_atomic(ir: &Ir, op: Op) -> Verdict {
    let (atomic, ty) = (AtomicRmw(op), ir.ty(AtomicRmw(op).value(ir)));
    verify_access(ir, atomic.memref(ir), &atomic.indices(ir), atomic.value(ir))?;
    require!(
        takes_floats(atomic.kind(ir)).is_none_or(|float| float == ty.is_float()),
        "has a kind that does not apply to {ty}"
    );
    same_type("its result", ty, ir.ty(atomic.result(ir)))
}

fn verify_generic_atomic(ir: &Ir, op: Op) -> Verdict {
    let (atomic, ty) = (GenericAtomicRmw(op), ir.ty(ir.result(op)));
    verify_access(ir, atomic.memref(ir), &atomic.indices(ir), atomic.result(ir))?;
    let body = ir.entry(atomic.atomic_body(ir)).ok_or("needs a body")?;
    let yielded = ir.last_op(body).map_or(&[][..], |last| ir.operands(last));
    require!(
        ir.types(ir.arguments(body))[..] == [ty] && ir.types(yielded)[..] == [ty],
        "needs a body that takes and yields one {ty}"
    );
    let touches_memory =
        |(value, access): (_, Access)| ir.ty(value).is_memref() && !access.is_empty();
    let has_effect = |inner: Op| {
        !ir.has(inner, Traits::KNOWN_EFFECTS)
            || ir.has(inner, Traits::ALLOCATES)
            || ir.accesses(inner).any(touches_memory)
    };
    require!(!ir.descendants(op).skip(1).any(has_effect), "needs a body with no side effects");
    Ok(())
}
