//! Ops that ask about a memref, or say more or less about it, and leave its elements in place.

use super::can_cast;
use super::layout::STRIDED;
use crate::dialects::interfaces::{Size, Sizes};
use crate::dialects::shaped::{
    self, SIZES_OF_SOURCE, conversion, same_element, same_type, with_shape,
};
use crate::ir::{Ir, Op, Type, Types, Verdict, is, kind, op, require};

op! {
    /// Adds or drops what the type says about sizes, offset and strides.
    Cast "memref.cast" {
        operands { source: One(is::ANY_MEMREF) }
        results { dest: One(is::ANY_MEMREF) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [SIZES_OF_SOURCE],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            require!(can_cast(from, to), "cannot cast {from} to {to}");
            Ok(())
        },
        fold: shaped::fold_cast,
    }

    /// The same buffer, addressed in another memory space.
    MemorySpaceCast "memref.memory_space_cast" {
        operands { source: One(is::ANY_MEMREF) }
        results { dest: One(is::ANY_MEMREF) }
        traits: PURE | VIEW,
        interfaces: [SIZES_OF_SOURCE],
        format: "$source attr-dict `:` type($source) `to` type($dest)",
        verify: |ir, op| {
            let (from, to) = conversion(ir, op);
            let facts = |ty: Type| (ty.is_ranked(), ty.shape(), ty.layout());
            require!(
                facts(from) == facts(to),
                "needs {from} and {to} to differ only in memory space"
            );
            same_element(from, to)
        },
        fold: shaped::fold_cast,
    }

    /// The same memref, with a promise that its buffer starts at a multiple of `alignment` bytes.
    AssumeAlignment "memref.assume_alignment" {
        operands { memref: One(is::MEMREF) }
        attributes { alignment: kind::I32 }
        inferred { result: One(is::MEMREF) }
        traits: KNOWN_EFFECTS | VIEW,
        interfaces: [SIZES_OF_SOURCE],
        format: "$memref `,` $alignment attr-dict `:` type($memref)",
        infer: |ir, spec| Some(ir.types(&spec.operands)),
        verify: |ir, op| {
            let ((from, to), bytes) = (conversion(ir, op), AssumeAlignment(op).alignment(ir));
            require!(
                bytes > 0 && bytes.count_ones() == 1,
                "needs an alignment that is a power of two"
            );
            same_type("its result", from, to)
        },
    }

    /// The same memrefs, with a promise that no two overlap.
    DistinctObjects "memref.distinct_objects" {
        operands { objects: Many(is::MEMREF) }
        inferred { results: Many(is::MEMREF) }
        traits: KNOWN_EFFECTS,
        interfaces: [Sizes(|ir, op, result, dim| {
            let position = ir.results(op).iter().position(|&other| other == result)?;
            Some(Size::SameAs(ir.operands(op)[position], dim))
        })],
        format: "$objects attr-dict `:` type($objects)",
        infer: |ir, spec| Some(ir.types(&spec.operands)),
        verify: |ir, op| {
            require!(!ir.operands(op).is_empty(), "needs at least one memref");
            require!(
                ir.types(ir.operands(op)) == ir.types(ir.results(op)),
                "needs results with the types of its operands"
            );
            Ok(())
        },
    }

    /// The size of one dim.
    Dim "memref.dim" {
        operands { source: One(is::ANY_MEMREF), index: One(is::INDEX) }
        inferred { result: One(is::INDEX) }
        traits: KNOWN_EFFECTS,
        format: "attr-dict $source `,` $index `:` type($source)",
        infer: shaped::infer_index,
        verify: shaped::verify_dim,
        fold: shaped::fold_dim,
    }

    /// The number of dims.
    Rank "memref.rank" {
        operands { memref: One(is::ANY_MEMREF) }
        inferred { result: One(is::INDEX) }
        traits: PURE,
        format: "$memref attr-dict `:` type($memref)",
        infer: shaped::infer_index,
        fold: shaped::fold_rank,
    }

    /// The address of the buffer, before the offset.
    ExtractAlignedPointerAsIndex "memref.extract_aligned_pointer_as_index" {
        operands { source: One(is::ANY_MEMREF) }
        inferred { aligned_pointer: One(is::INDEX) }
        traits: PURE,
        format: "$source `:` type($source) `->` type($aligned_pointer) attr-dict",
        infer: shaped::infer_index,
    }

    /// The parts of a memref's descriptor.
    ExtractStridedMetadata "memref.extract_strided_metadata" {
        operands { source: One(STRIDED) }
        inferred {
            base_buffer: One(is::MEMREF),
            offset: One(is::INDEX),
            sizes: Many(is::INDEX),
            strides: Many(is::INDEX),
        }
        traits: PURE | VIEW,
        format: "$source `:` type($source) `->` type(results) attr-dict",
        infer: |ir, spec| Some(metadata_types(ir.ty(*spec.operands.first()?))),
        verify: verify_metadata,
    }
}

fn metadata_types(source: Type) -> Types {
    let numbers = std::iter::repeat_n(Type::INDEX, 1 + 2 * source.rank());
    std::iter::once(with_shape(source, &[])).chain(numbers).collect()
}

fn verify_metadata(ir: &Ir, op: Op) -> Verdict {
    let source = ir.ty(ExtractStridedMetadata(op).source(ir));
    require!(
        ir.types(ir.results(op)) == metadata_types(source),
        "needs as results {}, an offset, and a size and a stride for each dim",
        with_shape(source, &[])
    );
    Ok(())
}
