//! Ops that take a slice out of a tensor or put one in.

use crate::dialects::interfaces::{Destination, Sizes};
use crate::dialects::shaped::{self, Slice, Sliced, conversion, same_type, verify_slice};
use crate::ir::{Attr, Builder, Folded, Ir, Op, Value, is, kind, op};

op! {
    /// A slice of `source`. The result may leave out unit dims.
    ExtractSlice "tensor.extract_slice" {
        operands {
            source: One(is::TENSOR),
            offsets: Many(is::INDEX),
            sizes: Many(is::INDEX),
            strides: Many(is::INDEX),
        }
        attributes {
            static_offsets: kind::I64s,
            static_sizes: kind::I64s,
            static_strides: kind::I64s,
        }
        results { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [Sliced, Sizes(shaped::slice_size)],
        format: "$source mixed($offsets, $static_offsets) mixed($sizes, $static_sizes) \
                 mixed($strides, $static_strides) attr-dict `:` type($source) `to` type($result)",
        verify: |ir, op| {
            let (whole, part) = conversion(ir, op);
            verify_slice(ir, op, whole, part)
        },
        fold: fold_extract,
    }

    /// `dest` with a slice replaced by `source`, which may leave out unit dims.
    InsertSlice "tensor.insert_slice" {
        operands {
            source: One(is::TENSOR.read()),
            dest: One(is::TENSOR.read().written()),
            offsets: Many(is::INDEX),
            sizes: Many(is::INDEX),
            strides: Many(is::INDEX),
        }
        attributes {
            static_offsets: kind::I64s,
            static_sizes: kind::I64s,
            static_strides: kind::I64s,
        }
        inferred { result: One(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Sliced, Destination { group: "dest" }],
        format: INSERT_FORMAT,
        infer: shaped::infer_like_dest,
        verify: |ir, op| {
            let (whole, part) =
                (ir.ty(InsertSlice(op).dest(ir)), ir.ty(InsertSlice(op).source(ir)));
            same_type("its result", whole, ir.ty(ir.result(op)))?;
            verify_slice(ir, op, whole, part)
        },
        fold: fold_insert,
    }

    /// One iteration's part of a result of `scf.forall`. It has no traits, so that it is never
    /// taken for dead.
    ParallelInsertSlice "tensor.parallel_insert_slice" {
        operands {
            source: One(is::TENSOR.read()),
            dest: One(is::TENSOR.read().written()),
            offsets: Many(is::INDEX),
            sizes: Many(is::INDEX),
            strides: Many(is::INDEX),
        }
        attributes {
            static_offsets: kind::I64s,
            static_sizes: kind::I64s,
            static_strides: kind::I64s,
        }
        traits: ,
        interfaces: [Sliced],
        parents: ["scf.forall.in_parallel"],
        format: INSERT_FORMAT,
        verify: |ir, op| {
            let insert = ParallelInsertSlice(op);
            verify_slice(ir, op, ir.ty(insert.dest(ir)), ir.ty(insert.source(ir)))
        },
    }
}

const INSERT_FORMAT: &str = "$source `into` $dest mixed($offsets, $static_offsets) \
    mixed($sizes, $static_sizes) mixed($strides, $static_strides) attr-dict `:` type($source) \
    `into` type($dest)";

impl ParallelInsertSlice {
    /// `source` must have the shape of `slice`, less any unit dims.
    pub fn create(b: &mut Builder, source: Value, dest: Value, slice: &Slice) -> Self {
        Self(b.op(slice.spec(Self::DEF, &[source, dest])))
    }
}

fn same_slice(ir: &Ir, a: Op, b: Op) -> bool {
    Slice::of(ir, a).folded(ir) == Slice::of(ir, b).folded(ir)
}

fn fold_extract(ir: &Ir, op: Op) -> Option<Folded> {
    let (source, ty) = (ExtractSlice(op).source(ir), ir.ty(ir.result(op)));
    if ir.ty(source) == ty && Slice::of(ir, op).is_all_of(ir, source) {
        return Some(Folded::Value(source));
    }
    if let Some(insert) = ir.defined_by::<InsertSlice>(source) {
        let part = insert.source(ir);
        return (ir.ty(part) == ty && same_slice(ir, op, insert.0)).then_some(Folded::Value(part));
    }
    let bits = ir.constant(source)?.splat_bits()?;
    ty.has_static_shape().then(|| Folded::Constant(Attr::splat(bits, ty)))
}

fn fold_insert(ir: &Ir, op: Op) -> Option<Folded> {
    let (part, dest) = (InsertSlice(op).source(ir), InsertSlice(op).dest(ir));
    let unchanged =
        |extract: ExtractSlice| extract.source(ir) == dest && same_slice(ir, op, extract.0);
    (ir.ty(part).shape().contains(&0) || ir.defined_by(part).is_some_and(unchanged))
        .then_some(Folded::Value(dest))
}
