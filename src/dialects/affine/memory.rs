//! Accesses whose subscripts are an affine map.

use super::AppliedMap;
use crate::ir::{
    AffineMap, Attr, Constraint, Ir, Op, Type, Value, Verdict, View, is, kind, op, require,
};

const RANKED_VECTOR: Constraint =
    Constraint::new("a vector of rank 1 or more", |ty| ty.is_vector() && ty.rank() > 0);

op! {
    /// Reads one element.
    Load "affine.load" {
        operands { memref: One(is::MEMREF.read()), indices: Many(is::INDEX) }
        attributes { map: kind::Map }
        inferred { result: One(is::ANY) }
        traits: KNOWN_EFFECTS,
        interfaces: [Subscripted { memref: 0 }],
        format: "$memref @subscripts attr-dict `:` type($memref)",
        infer: |ir, spec| Some([ir.ty(*spec.operands.first()?).element()][..].into()),
        verify: |ir, op| verify_moved(ir, op, ir.ty(ir.result(op))),
    }

    /// Writes one element.
    Store "affine.store" {
        operands { value: One(is::ANY), memref: One(is::MEMREF.written()), indices: Many(is::INDEX) }
        attributes { map: kind::Map }
        traits: KNOWN_EFFECTS,
        interfaces: [Subscripted { memref: 1 }],
        format: "$value `,` $memref @subscripts attr-dict `:` type($memref)",
        verify: |ir, op| verify_moved(ir, op, ir.ty(Store(op).value(ir))),
    }

    /// Reads a block of elements that starts at the subscripts.
    VectorLoad "affine.vector_load" {
        operands { memref: One(is::MEMREF.read()), indices: Many(is::INDEX) }
        attributes { map: kind::Map }
        results { result: One(RANKED_VECTOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Subscripted { memref: 0 }],
        format: "$memref @subscripts attr-dict `:` type($memref) `,` type($result)",
        verify: |ir, op| verify_moved(ir, op, ir.ty(ir.result(op)).element()),
    }

    /// Writes a block of elements that starts at the subscripts.
    VectorStore "affine.vector_store" {
        operands {
            value: One(RANKED_VECTOR),
            memref: One(is::MEMREF.written()),
            indices: Many(is::INDEX),
        }
        attributes { map: kind::Map }
        traits: KNOWN_EFFECTS,
        interfaces: [Subscripted { memref: 1 }],
        format: "$value `,` $memref @subscripts attr-dict `:` type($memref) `,` type($value)",
        verify: |ir, op| verify_moved(ir, op, ir.ty(VectorStore(op).value(ir)).element()),
    }

    /// Hints that an element will soon be needed. It counts as a write so that it is kept.
    Prefetch "affine.prefetch" {
        operands { memref: One(is::MEMREF.written()), indices: Many(is::INDEX) }
        attributes {
            is_write as "isWrite": kind::Bool,
            locality_hint as "localityHint": kind::I32,
            is_data_cache as "isDataCache": kind::Bool,
            map: kind::Map,
        }
        traits: KNOWN_EFFECTS,
        interfaces: [Subscripted { memref: 0 }],
        format: "$memref @subscripts `,` @prefetch_hints attr-dict `:` type($memref)",
        verify: |ir, op| {
            require!(
                (0..=3).contains(&Prefetch(op).locality_hint(ir)),
                "needs a locality from 0 to 3"
            );
            verify_subscripts(ir, MemoryOp(op).memref(ir), &MemoryOp(op).subscripts(ir))
        },
    }
}

/// The operand group of the memref. The operands of `map` follow it.
struct Subscripted {
    memref: usize,
}

/// An affine load, store or prefetch.
#[derive(Clone, Copy)]
pub struct MemoryOp(pub Op);

impl From<MemoryOp> for Op {
    fn from(view: MemoryOp) -> Self {
        view.0
    }
}

impl View for MemoryOp {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        ir.def(op).interface::<Subscripted>().map(|_| Self(op))
    }
}

impl MemoryOp {
    fn memref_group(self, ir: &Ir) -> usize {
        ir.def(self).interface::<Subscripted>().map_or(0, |subscripted| subscripted.memref)
    }

    pub fn memref(self, ir: &Ir) -> Value {
        ir.operands(self)[self.memref_group(ir)]
    }

    pub fn subscripts(self, ir: &Ir) -> AppliedMap {
        let map = ir.attr(self, "map").and_then(Attr::as_map).cloned();
        let operands = ir.operand_group(self.0, self.memref_group(ir) + 1);
        AppliedMap::new(map.unwrap_or_else(|| AffineMap::identity(0)), operands)
    }

    pub fn set_subscripts(self, ir: &mut Ir, subscripts: AppliedMap) {
        ir.set_operand_group(self, self.memref_group(ir) + 1, &subscripts.operands);
        ir.set_attr(self, "map", Attr::Map(subscripts.map));
    }
}

fn verify_subscripts(ir: &Ir, memref: Value, subscripts: &AppliedMap) -> Verdict {
    let rank = ir.ty(memref).rank();
    require!(subscripts.results().len() == rank, "needs {rank} subscripts, one for each dim");
    subscripts.verify(ir)
}

fn verify_moved(ir: &Ir, op: Op, moved: Type) -> Verdict {
    let memref = MemoryOp(op).memref(ir);
    let element = ir.ty(memref).element();
    require!(moved == element, "moves {moved}, but its memref holds {element}");
    verify_subscripts(ir, memref, &MemoryOp(op).subscripts(ir))
}
