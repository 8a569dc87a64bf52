//! Transfers by a DMA engine. They are read and printed, and have no meaning on a CPU.

use crate::dialects::shaped::verify_indices;
use crate::ir::{Ir, Op, Value, Verdict, is, op, require};

op! {
    /// Starts a transfer. See [`DmaStart::parts`] for its operands.
    DmaStart "memref.dma_start" {
        operands { all: Many(is::ANY) }
        traits: ,
        format: "@dma_start",
        verify: verify_start,
    }

    /// Waits for the transfer that a tag stands for.
    DmaWait "memref.dma_wait" {
        operands {
            tag_memref: One(is::MEMREF),
            tag_indices: Many(is::INDEX),
            num_elements: One(is::INDEX),
        }
        traits: ,
        format: "$tag_memref `[` $tag_indices `]` `,` $num_elements attr-dict \
                 `:` type($tag_memref)",
        verify: |ir, op| {
            verify_indices(ir, DmaWait(op).tag_memref(ir), &DmaWait(op).tag_indices(ir))
        },
    }
}

impl DmaStart {
    /// The source, the destination, the number of elements, the tag and the two strides if any.
    /// Each memref is followed by its indices.
    pub fn parts(self, ir: &Ir) -> Option<[&[Value]; 5]> {
        let access = |rest: &[Value]| {
            let ty = ir.ty(*rest.first()?);
            (is::MEMREF.accepts)(ty).then_some(1 + ty.rank())
        };
        let rest = ir.operands(self);
        let (source, rest) = rest.split_at_checked(access(rest)?)?;
        let (destination, rest) = rest.split_at_checked(access(rest)?)?;
        let (count, rest) = rest.split_at_checked(1)?;
        let (tag, strides) = rest.split_at_checked(access(rest)?)?;
        Some([source, destination, count, tag, strides])
    }
}

fn verify_start(ir: &Ir, op: Op) -> Verdict {
    let [source, destination, count, tag, strides] = DmaStart(op)
        .parts(ir)
        .ok_or("needs a source, a destination, a count and a tag, each memref with its indices")?;
    require!(matches!(strides.len(), 0 | 2), "needs both a stride and a count for it, or neither");
    let numbers = [&source[1..], &destination[1..], count, &tag[1..], strides].concat();
    require!(
        numbers.iter().all(|&number| ir.ty(number).is_index()),
        "needs indices and counts of type index"
    );
    Ok(())
}
