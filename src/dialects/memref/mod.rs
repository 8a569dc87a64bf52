//! The `memref` dialect.

mod access;
mod allocate;
mod cast;
mod dma;
mod global;
mod layout;
mod view;

pub use access::{AtomicRmw, AtomicYield, Copy, GenericAtomicRmw, Load, Prefetch, Store};
pub use allocate::{
    ALIGNMENT, Alignment, Alloc, Alloca, AllocaScope, AllocaScopeReturn, Dealloc, Realloc, alloc,
};
pub use cast::{
    AssumeAlignment, Cast, Dim, DistinctObjects, ExtractAlignedPointerAsIndex,
    ExtractStridedMetadata, MemorySpaceCast, Rank,
};
pub use dma::{DmaStart, DmaWait};
pub use global::{GetGlobal, Global};
pub use layout::{
    can_cast, collapsed_type, expanded_type, is_collapsible, is_widening, subview_type,
    transposed_type, with_layout, with_sizes,
};
pub use view::{CollapseShape, ExpandShape, ReinterpretCast, Reshape, SubView, Transpose, View};

use crate::ir::{EnumDef, OpDef};

pub static OPS: &[&OpDef] = &[
    Alloc::DEF,
    Alloca::DEF,
    AllocaScope::DEF,
    AllocaScopeReturn::DEF,
    AssumeAlignment::DEF,
    AtomicRmw::DEF,
    AtomicYield::DEF,
    Cast::DEF,
    CollapseShape::DEF,
    Copy::DEF,
    Dealloc::DEF,
    Dim::DEF,
    DistinctObjects::DEF,
    DmaStart::DEF,
    DmaWait::DEF,
    ExpandShape::DEF,
    ExtractAlignedPointerAsIndex::DEF,
    ExtractStridedMetadata::DEF,
    GenericAtomicRmw::DEF,
    GetGlobal::DEF,
    Global::DEF,
    Load::DEF,
    MemorySpaceCast::DEF,
    Prefetch::DEF,
    Rank::DEF,
    Realloc::DEF,
    ReinterpretCast::DEF,
    Reshape::DEF,
    Store::DEF,
    SubView::DEF,
    Transpose::DEF,
    View::DEF,
];
pub static ENUMS: &[&EnumDef] = &[];
