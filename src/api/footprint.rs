//! The bytes of the caller's memory that a strided argument covers.

use std::ops::Range;

use crate::ir::{Shape, Strided};
use crate::runtime::for_runs;

/// Elements as an array of bytes, whose last dim runs over one element. Offsets are addresses.
#[derive(Clone)]
pub(super) struct Footprint {
    shape: Shape,
    layout: Strided,
}

impl Footprint {
    /// `strides` are in bytes. They may be zero or negative.
    pub fn new(address: usize, shape: &[i64], strides: &[i64], element_bytes: usize) -> Self {
        let with = |dims: &[i64], last| dims.iter().copied().chain([last]).collect();
        let layout = Strided { offset: address as i64, strides: with(strides, 1) };
        Self { shape: with(shape, element_bytes as i64), layout }
    }

    pub fn dense(addresses: &Range<usize>) -> Self {
        Self::new(addresses.start, &[], &[], addresses.len())
    }

    /// Calls `visit` with the address, the row-major position and the length of each run of bytes.
    pub fn for_runs(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for_runs(&self.shape, &self.layout, |address, at, length| {
            visit(address as usize, at, length)
        });
    }

    /// From its lowest address to just past its highest. It must not be empty.
    pub fn bounds(&self) -> Range<usize> {
        let reaches = || self.dims().map(|(size, stride)| (size - 1) * stride);
        let below: i64 = reaches().filter(|&reach| reach < 0).sum();
        let above: i64 = reaches().filter(|&reach| reach > 0).sum();
        (self.layout.offset + below) as usize..(self.layout.offset + above + 1) as usize
    }

    fn dims(&self) -> impl Iterator<Item = (i64, i64)> {
        self.shape.iter().copied().zip(self.layout.strides.iter().copied())
    }

    fn sorted_runs(&self) -> Vec<Range<usize>> {
        let mut runs = vec![];
        self.for_runs(|address, _, length| runs.push(address..address + length));
        runs.sort_unstable_by_key(|run| run.start);
        runs
    }

    /// Whether two of its elements share a byte, as after a broadcast.
    pub fn repeats(&self) -> bool {
        let mut dims: Vec<_> = self.dims().filter(|&(size, _)| size > 1).collect();
        dims.sort_unstable_by_key(|(_, stride)| stride.abs());
        // In any slice or transpose, each dim steps over all that the smaller ones span.
        let nest = |span: i64, &(size, stride): &(i64, i64)| {
            (stride.abs() >= span).then(|| span + (size - 1) * stride.abs())
        };
        dims.iter().try_fold(1, nest).is_none()
            && self.sorted_runs().windows(2).any(|pair| pair[0].end > pair[1].start)
    }

    /// Whether the two share a byte. Two halves of a matrix's columns do not.
    pub fn meets(&self, other: &Self) -> bool {
        let (ours, mut is_met) = (self.sorted_runs(), false);
        other.for_runs(|address, _, length| {
            // Runs have one length, so they end in the order that they start in.
            let next = ours.get(ours.partition_point(|run| run.end <= address));
            is_met |= next.is_some_and(|run| run.start < address + length);
        });
        is_met
    }
}
