//! The `bufferization` dialect: ops that stand between tensors and buffers.

use super::interfaces::{Destination, Size, Sizes};
use super::shaped::{self, SIZES_OF_SOURCE, conversion, same_element, same_shape, same_type};
use crate::ir::{EnumDef, Ir, Op, OpDef, Type, Verdict, is, kind, op, require};

pub static OPS: &[&OpDef] = &[
    AllocTensor::DEF,
    Clone::DEF,
    Dealloc::DEF,
    DeallocTensor::DEF,
    MaterializeInDestination::DEF,
    ToBuffer::DEF,
    ToTensor::DEF,
];
pub static ENUMS: &[&EnumDef] = &[];

/// The attribute of an argument that gives the layout in which C passes it.
pub const BUFFER_LAYOUT: &str = "bufferization.buffer_layout";

op! {
    /// A tensor that gets a buffer of its own, with the contents of `copy` if that is given.
    AllocTensor "bufferization.alloc_tensor" {
        operands {
            dynamic_sizes: Many(is::INDEX),
            copy: Optional(is::ANY_TENSOR.read()),
            size_hint: Optional(is::INDEX),
        }
        optional { memory_space: kind::Any }
        results { result: One(is::ANY_TENSOR) }
        traits: ALLOCATES,
        interfaces: [Sizes(|ir, op, result, dim| match AllocTensor(op).copy(ir) {
            Some(copy) => Some(Size::SameAs(copy, dim)),
            None => shaped::listed_size(ir, result, &AllocTensor(op).dynamic_sizes(ir), dim),
        })],
        format: "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `=` $size_hint^)? \
                 attr-dict `:` type($result)",
        verify: |ir, op| {
            let (ty, sizes) = (ir.ty(ir.result(op)), AllocTensor(op).dynamic_sizes(ir));
            let Some(copy) = AllocTensor(op).copy(ir) else {
                return shaped::verify_dynamic_sizes(ty, &sizes);
            };
            require!(sizes.is_empty(), "takes no sizes when it copies a tensor");
            same_type("the tensor copied", ty, ir.ty(copy))
        },
    }

    /// Says that a tensor is no longer needed.
    DeallocTensor "bufferization.dealloc_tensor" {
        operands { tensor: One(is::ANY_TENSOR) }
        traits: KNOWN_EFFECTS,
        format: "$tensor attr-dict `:` type($tensor)",
    }

    /// Puts `source` in the buffer of `dest`, a tensor or a memref.
    MaterializeInDestination "bufferization.materialize_in_destination" {
        operands { source: One(is::ANY_TENSOR.read()), dest: One(is::SHAPED.written()) }
        optional { restrict: kind::Unit, writable: kind::Unit }
        results { result: Optional(is::ANY_TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "dest" }],
        format: "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict \
                 `:` functional-type(operands, results)",
        verify: verify_materialize,
    }

    /// The contents that a buffer has now. `restrict` promises that no other tensor comes from
    /// that buffer, and `writable` lets bufferization write to it.
    ToTensor "bufferization.to_tensor" {
        operands { buffer: One(is::ANY_MEMREF.read()) }
        optional { restrict: kind::Unit, writable: kind::Unit }
        results { result: One(is::ANY_TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [SIZES_OF_SOURCE],
        format: "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict \
                 `:` type($buffer) `to` type($result)",
        verify: verify_counterparts,
    }

    /// A buffer with the contents of a tensor. `read_only` promises that it is never written.
    ToBuffer "bufferization.to_buffer" {
        operands { tensor: One(is::ANY_TENSOR.read()) }
        optional { read_only: kind::Unit }
        results { buffer: One(is::ANY_MEMREF) }
        traits: KNOWN_EFFECTS,
        interfaces: [SIZES_OF_SOURCE],
        format: "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
        verify: verify_counterparts,
    }

    /// A new buffer on the heap with the contents of `input`.
    Clone "bufferization.clone" {
        operands { input: One(is::ANY_MEMREF.read()) }
        results { output: One(is::ANY_MEMREF) }
        traits: ALLOCATES,
        interfaces: [SIZES_OF_SOURCE],
        format: "$input attr-dict `:` type($input) `to` type($output)",
    }

    /// Frees, once, each buffer whose condition holds, unless it is one of those `retained`.
    /// Each result says whether that retained buffer would have been freed.
    Dealloc "bufferization.dealloc" {
        operands {
            memrefs: Many(is::ANY_MEMREF.freed()),
            conditions: Many(is::I1),
            retained: Many(is::ANY_MEMREF),
        }
        inferred { updated_conditions: Many(is::I1) }
        traits: KNOWN_EFFECTS,
        format: "(`(` $memrefs^ `:` type($memrefs) `)` `if` `(` $conditions `)`)? \
                 (`retain` `(` $retained^ `:` type($retained) `)`)? attr-dict",
        infer: |_, spec| Some(spec.group("retained").iter().map(|_| Type::I1).collect()),
        verify: |ir, op| {
            let dealloc = Dealloc(op);
            require!(
                dealloc.memrefs(ir).len() == dealloc.conditions(ir).len(),
                "needs a condition for each memref"
            );
            require!(
                dealloc.retained(ir).len() == ir.results(op).len(),
                "needs a result for each memref retained"
            );
            Ok(())
        },
    }
}

fn verify_counterparts(ir: &Ir, op: Op) -> Verdict {
    let (from, to) = conversion(ir, op);
    require!(from.shape() == to.shape(), "needs {from} and {to} to have the same shape");
    same_element(from, to)
}

fn verify_materialize(ir: &Ir, op: Op) -> Verdict {
    let op = MaterializeInDestination(op);
    let (from, to) = (ir.ty(op.source(ir)), ir.ty(op.dest(ir)));
    require!(!to.is_vector(), "needs a tensor or memref as its destination, not {to}");
    require!(
        op.result(ir).map(|result| ir.ty(result)) == to.is_tensor().then_some(to),
        "needs a result of the destination's type if that is a tensor, and else none"
    );
    require!(op.restrict(ir).is_none() || to.is_memref(), "takes `restrict` only for a memref");
    require!(
        op.writable(ir).is_some() == to.is_memref(),
        "needs `writable` exactly if its destination is a memref"
    );
    require!(
        from.is_ranked() == to.is_ranked(),
        "needs {from} and {to} to be both ranked or both not"
    );
    same_element(from, to).and(same_shape(from, to))
}
