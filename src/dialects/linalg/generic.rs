//! `linalg.generic`, and the ops that stand in the bodies of structured ops.

use super::structured::Indexing;
use super::verify::verify_structured;
use super::{Structure, Structured};
use crate::dialects::interfaces::Destination;
use crate::dialects::shaped;
use crate::ir::{
    AffineMap, Attr, Builder, Folded, Ir, Op, Types, Value, Values, Verdict, is, keyword_enum,
    kind, op, require,
};

keyword_enum! {
    /// Whether the iterations of a loop write different elements, or accumulate into the same.
    IteratorType "linalg.iterator_type" { Parallel "parallel" = 0, Reduction "reduction" = 1 }
}

impl IteratorType {
    /// The loops of an op whose one init has the map `written`.
    pub fn implied_by(written: &AffineMap) -> Vec<Self> {
        let kind = |dim| if written.uses_dim(dim) { Self::Parallel } else { Self::Reduction };
        (0..written.dims()).map(kind).collect()
    }
}

op! {
    /// A structured op that spells out its maps, loops and body.
    Generic "linalg.generic" {
        operands { inputs: Many(is::ANY.read()), outputs: Many(is::SHAPED.read().written()) }
        attributes {
            indexing_maps: kind::ArrayOf<kind::Map>,
            iterator_types: kind::ArrayOf<IteratorType>,
        }
        optional { doc: kind::Str, library_call: kind::Str }
        results { result_tensors: Many(is::TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | LOOP,
        interfaces: [
            Structure { indexing: Indexing::Declared, recipe: None },
            Destination { group: "outputs" },
        ],
        format: "@linalg_generic",
        verify: verify_structured,
    }

    /// Gives the new element of each init.
    Yield "linalg.yield" {
        operands { values: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        format: "$values attr-dict (`:` type($values)^)?",
        verify: verify_yield,
    }

    /// The position in one loop of the structured op around it. It is not `PURE`, as it means
    /// something else anywhere else.
    Index "linalg.index" {
        attributes { dim: kind::I64 }
        inferred { result: One(is::INDEX) }
        traits: KNOWN_EFFECTS,
        format: "$dim attr-dict `:` type($result)",
        infer: shaped::infer_index,
        verify: verify_index,
        fold: fold_index,
    }
}

impl Generic {
    /// Creates the op on tensors or memrefs. `body` gets one element of each operand and returns
    /// the new element of each init.
    pub fn create(
        b: &mut Builder,
        inputs: &[Value],
        inits: &[Value],
        maps: Vec<AffineMap>,
        iterators: Vec<IteratorType>,
        body: impl FnOnce(&mut Builder, &[Value]) -> Values,
    ) -> Self {
        let results = tensor_types(b, inits);
        let op = Self::build(b, inputs, inits, maps, iterators, &results);
        b.fill_region(op, 0, &argument_types(b, op.0), |b, elements| {
            let yielded = body(b, elements);
            Yield::build(b, &yielded);
        });
        op
    }
}

impl Index {
    /// The position in loop `dim`.
    pub fn create(b: &mut Builder, dim: usize) -> Value {
        Self::build(b, dim as i64).result(b)
    }

    /// The loop that it asks for.
    pub fn position(self, ir: &Ir) -> usize {
        self.dim(ir) as usize
    }
}

/// The result types of an op with these inits.
pub(super) fn tensor_types(ir: &Ir, inits: &[Value]) -> Types {
    ir.types(inits).into_iter().filter(|ty| ty.is_tensor()).collect()
}

/// The types of the arguments of structured `op`'s body.
pub(super) fn argument_types(ir: &Ir, op: Op) -> Types {
    ir.types(ir.operands(op)).into_iter().map(Structured::argument_type).collect()
}

fn verify_yield(ir: &Ir, op: Op) -> Verdict {
    let parent = ir.parent(op).and_then(|parent| ir.cast::<Structured>(parent));
    let inits = parent.ok_or("must end the body of a structured linalg op")?.inits(ir);
    let values = ir.operands(op);
    let (given, needed) = (values.len(), inits.len());
    require!(given == needed, "gives {given} values, but the op around it has {needed} outputs");
    for (position, (&value, init)) in values.iter().zip(inits).enumerate() {
        let (ty, element) = (ir.ty(value), Structured::argument_type(ir.ty(init)));
        require!(ty == element, "gives {ty} for output {position}, whose elements are {element}");
    }
    Ok(())
}

fn verify_index(ir: &Ir, op: Op) -> Verdict {
    let parent = ir.parent(op).and_then(|parent| ir.cast::<Structured>(parent));
    let loops = parent.ok_or("must stand directly in a structured linalg op")?.loop_count(ir);
    let dim = Index(op).dim(ir);
    require!((0..loops as i64).contains(&dim), "asks for loop {dim} of an op with {loops} loops");
    Ok(())
}

fn fold_index(ir: &Ir, op: Op) -> Option<Folded> {
    let sizes = ir.enclosing::<Structured>(op)?.static_loop_sizes(ir);
    (sizes.get(Index(op).position(ir)) == Some(&1)).then(|| Folded::Constant(Attr::index(0)))
}
