//! The `vector` dialect, with two extensions: `extract_map`/`insert_map`, and a `vector.mask`
//! that holds any number of ops.

mod contract;
mod elements;
mod extent;
mod id_maps;
mod mask;
mod mask_values;
mod memory;
mod print;
mod reduce;
mod reshape;
mod slices;
mod transfer;

pub use contract::{Contract, Fma, IteratorType, OuterProduct};
pub use elements::{Extract, FromElements, Insert, POISON_INDEX, ToElements, extract, insert};
pub use extent::{Extent, Extents, Step, Vscale, each_extent, extents, type_of};
pub use id_maps::{ExtractMap, InsertMap, distributed_dims};
pub use mask::{Mask, Maskable, Yield, masked, masking, own_mask_group, with_its_mask};
pub use mask_values::{ConstantMask, CreateMask, WHOLE, create_mask, mask_bounds};
pub use memory::{
    CompressStore, ExpandLoad, Gather, Load, MaskedLoad, MaskedStore, Scatter, Store, TypeCast,
};
pub use print::{Print, Punctuation};
pub use reduce::{MultiReduction, Reduction, Scan};
pub use reshape::{
    BitCast, Broadcast, Deinterleave, Interleave, ShapeCast, Shuffle, Transpose, broadcast,
    shape_cast, spread, transpose,
};
pub use slices::{ExtractStridedSlice, InsertStridedSlice, ScalableExtract, ScalableInsert};
pub use transfer::{Transfer, TransferRead, TransferWrite, Window};

use super::scalar::Combiner;
use crate::ir::{EnumDef, OpDef};

pub static OPS: &[&OpDef] = &[
    BitCast::DEF,
    Broadcast::DEF,
    CompressStore::DEF,
    ConstantMask::DEF,
    Contract::DEF,
    CreateMask::DEF,
    Deinterleave::DEF,
    ExpandLoad::DEF,
    Extract::DEF,
    ExtractMap::DEF,
    ExtractStridedSlice::DEF,
    Fma::DEF,
    FromElements::DEF,
    Gather::DEF,
    Insert::DEF,
    InsertMap::DEF,
    InsertStridedSlice::DEF,
    Interleave::DEF,
    Load::DEF,
    Mask::DEF,
    MaskedLoad::DEF,
    MaskedStore::DEF,
    MultiReduction::DEF,
    OuterProduct::DEF,
    Print::DEF,
    Reduction::DEF,
    ScalableExtract::DEF,
    ScalableInsert::DEF,
    Scan::DEF,
    Scatter::DEF,
    ShapeCast::DEF,
    Shuffle::DEF,
    Step::DEF,
    Store::DEF,
    ToElements::DEF,
    TransferRead::DEF,
    TransferWrite::DEF,
    Transpose::DEF,
    TypeCast::DEF,
    Vscale::DEF,
    Yield::DEF,
];
pub static ENUMS: &[&EnumDef] = &[Combiner::DEF, IteratorType::DEF, Punctuation::DEF];
