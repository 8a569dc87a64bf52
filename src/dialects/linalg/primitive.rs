//! `map`, `reduce`, `transpose` and `broadcast`: structured ops whose maps follow from a list.

use super::generic::tensor_types;
use super::recipe::Recipe;
use super::structured::Indexing;
use super::verify::verify_structured;
use super::{Structure, Structured, complete};
use crate::dialects::interfaces::Destination;
use crate::dialects::shaped;
use crate::ir::{
    AffineMap, AttrKind, Builder, Constraint, Ir, Op, Shape, Type, Value, Verdict, is, kind, op,
    require,
};

const INPUT: Constraint = is::TENSOR_OR_MEMREF.read();
const INIT: Constraint = INPUT.written();

op! {
    /// Applies its body to the elements at each position.
    Map "linalg.map" {
        operands { inputs: Many(INPUT), init: One(INIT) }
        results { result: Many(is::ANY_TENSOR) }
        regions { mapper }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | LOOP,
        interfaces: [
            Structure { indexing: Indexing::Pointwise, recipe: None },
            Destination { group: "init" },
        ],
        format: "@linalg_map",
        verify: verify_map,
    }

    /// Folds the inputs into the inits along `dimensions`.
    Reduce "linalg.reduce" {
        operands { inputs: Many(INPUT), inits: Many(INIT) }
        attributes { dimensions: kind::I64s }
        results { results: Many(is::ANY_TENSOR) }
        regions { combiner }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | LOOP | EQUAL_GROUPS,
        interfaces: [
            Structure { indexing: Indexing::Computed(reduce_maps), recipe: None },
            Destination { group: "inits" },
        ],
        format: "@linalg_reduce",
        verify: verify_reduce,
    }

    /// Dim `i` of the result is dim `permutation[i]` of the input.
    Transpose "linalg.transpose" {
        operands { input: One(INPUT), init: One(INIT) }
        attributes { permutation: kind::I64s }
        results { result: Many(is::ANY_TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | LOOP,
        interfaces: [
            Structure {
                indexing: Indexing::Computed(transpose_maps),
                recipe: Some(Recipe::Forward),
            },
            Destination { group: "init" },
        ],
        format: "@linalg_transpose",
        verify: verify_transpose,
    }

    /// Repeats the input along the init's `dimensions`.
    Broadcast "linalg.broadcast" {
        operands { input: One(INPUT), init: One(INIT) }
        attributes { dimensions: kind::I64s }
        results { result: Many(is::ANY_TENSOR) }
        regions { region }
        traits: KNOWN_EFFECTS | SINGLE_BLOCK | LOOP,
        interfaces: [
            Structure {
                indexing: Indexing::Computed(broadcast_maps),
                recipe: Some(Recipe::Forward),
            },
            Destination { group: "init" },
        ],
        format: "@linalg_broadcast",
        verify: verify_broadcast,
    }
}

impl Transpose {
    /// Casts a tensor `input` whose type gives other sizes than that of `init`, as the op demands.
    pub fn create(b: &mut Builder, mut input: Value, init: Value, order: &[usize]) -> Self {
        if b.ty(input).is_tensor() {
            let mut shape = Shape::from_slice(b.ty(input).shape());
            order.iter().zip(b.ty(init).shape()).for_each(|(&dim, &size)| shape[dim] = size);
            input = shaped::cast(b, input, Type::tensor(&shape, b.ty(input).element()));
        }
        let permutation: Shape = order.iter().map(|&dim| dim as i64).collect();
        let op = Self::build(b, input, init, &permutation, &tensor_types(b, &[init]));
        complete(b, Structured(op.0)).expect("forwarding an element cannot fail");
        op
    }
}

impl Broadcast {
    pub fn create(b: &mut Builder, input: Value, init: Value, dimensions: &[i64]) -> Self {
        let op = Self::build(b, input, init, dimensions, &tensor_types(b, &[init]));
        complete(b, Structured(op.0)).expect("forwarding an element cannot fail");
        op
    }
}

/// A list attribute of an op that may not have been verified yet: its body's ops ask for its maps.
fn list(ir: &Ir, op: Op, name: &str) -> Vec<i64> {
    ir.attr(op, name).and_then(kind::I64s::read).map_or(vec![], |list| list.to_vec())
}

fn rank_of(ir: &Ir, operand: Option<&Value>) -> usize {
    operand.map_or(0, |&operand| ir.ty(operand).rank())
}

fn without(rank: usize, dropped: &[i64]) -> AffineMap {
    AffineMap::of_dims(rank, (0..rank).filter(|&dim| !dropped.contains(&(dim as i64))))
}

fn reduce_maps(ir: &Ir, op: Op) -> Vec<AffineMap> {
    let (rank, count) = (rank_of(ir, ir.operands(op).first()), ir.operands(op).len() / 2);
    let kept = without(rank, &list(ir, op, "dimensions"));
    [vec![AffineMap::identity(rank); count], vec![kept; count]].concat()
}

fn transpose_maps(ir: &Ir, op: Op) -> Vec<AffineMap> {
    let (rank, permutation) = (rank_of(ir, ir.operands(op).last()), list(ir, op, "permutation"));
    let inverse = (0..rank as i64).filter_map(|dim| permutation.iter().position(|&at| at == dim));
    vec![AffineMap::of_dims(rank, inverse), AffineMap::identity(rank)]
}

fn broadcast_maps(ir: &Ir, op: Op) -> Vec<AffineMap> {
    let rank = rank_of(ir, ir.operands(op).last());
    vec![without(rank, &list(ir, op, "dimensions")), AffineMap::identity(rank)]
}

/// Whether `dims` are distinct dims of a type of this rank.
pub(super) fn are_distinct_dims(dims: &[i64], rank: usize) -> bool {
    dims.len() <= rank
        && (dims.iter().enumerate())
            .all(|(at, dim)| (0..rank as i64).contains(dim) && !dims[..at].contains(dim))
}

/// These ops, unlike the others, do not let a `?` stand for a size that another operand gives.
fn verify_exact_shapes(ir: &Ir, op: Op, widest: Value) -> Verdict {
    verify_structured(ir, op)?;
    let (maps, widest) = (Structured(op).indexing_maps(ir), ir.ty(widest));
    for (&operand, map) in ir.operands(op).iter().zip(maps) {
        let (ty, needed) = (ir.ty(operand), map.evaluate(widest.shape()));
        require!(needed == Some(Shape::from(ty.shape())), "has {ty}, which does not fit {widest}");
    }
    Ok(())
}

fn verify_map(ir: &Ir, op: Op) -> Verdict {
    let init = Map(op).init(ir);
    let same_rank = ir.operands(op).iter().all(|&input| ir.ty(input).rank() == ir.ty(init).rank());
    require!(same_rank, "needs operands of one shape");
    verify_exact_shapes(ir, op, init)
}

fn verify_reduce(ir: &Ir, op: Op) -> Verdict {
    let count = ir.operands(op).len();
    require!(count > 0 && count.is_multiple_of(2), "needs inputs, and one init for each");
    let (input, dimensions) = (Reduce(op).inputs(ir)[0], Reduce(op).dimensions(ir));
    let is_valid = are_distinct_dims(&dimensions, ir.ty(input).rank()) && dimensions.is_sorted();
    require!(is_valid, "needs `dimensions` to be dims of its input, in rising order");
    verify_exact_shapes(ir, op, input)
}

fn verify_transpose(ir: &Ir, op: Op) -> Verdict {
    let (init, permutation) = (Transpose(op).init(ir), Transpose(op).permutation(ir));
    let rank = ir.ty(init).rank();
    let is_valid = permutation.len() == rank && are_distinct_dims(&permutation, rank);
    require!(is_valid, "needs a permutation of {rank} dims");
    verify_exact_shapes(ir, op, init)
}

fn verify_broadcast(ir: &Ir, op: Op) -> Verdict {
    let (init, dimensions) = (Broadcast(op).init(ir), Broadcast(op).dimensions(ir));
    let is_valid = are_distinct_dims(&dimensions, ir.ty(init).rank());
    require!(is_valid, "needs `dimensions` to be distinct dims of its init");
    verify_exact_shapes(ir, op, init)
}
