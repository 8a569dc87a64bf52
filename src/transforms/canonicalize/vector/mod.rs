//! Canonical forms of `vector` ops.

mod forwarding;
mod masks;
mod shapes;
mod site;
mod transfers;

use self::site::{may_read, may_transfer, may_write};
use crate::dialects::vector::{
    Broadcast, ConstantMask, CreateMask, Extract, ExtractMap, FromElements, Insert, Mask,
    MultiReduction, ShapeCast, Shuffle, ToElements, Transpose,
};
use crate::dialects::{arith, tensor};
use crate::rewrite::Pattern;
use crate::transforms::distribute;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(CreateMask::DEF, "settle-mask", masks::settle),
    Pattern::on(ConstantMask::DEF, "settle-mask", masks::settle),
    Pattern::on(Extract::DEF, "extract-exact-type", shapes::exact_extract),
    Pattern::on(Extract::DEF, "extract-of-mask", masks::extract),
    Pattern::on(Transpose::DEF, "transpose-of-mask", masks::transpose),
    Pattern::on(ShapeCast::DEF, "reshape-of-mask", masks::shape_cast),
    Pattern::on(Shuffle::DEF, "shuffle-of-splats", masks::shuffle_of_splats),
    Pattern::on(MultiReduction::DEF, "any-of-constant", masks::any_of_constant),
    Pattern::on(&arith::ANDI, "intersect-masks", masks::intersect),
    Pattern::on(Mask::DEF, "settle-masked-region", masks::settle_region),
    Pattern::on_any(masks::has_own_mask, "settle-own-mask", masks::settle_own),
    Pattern::on_any(may_read, "forward-written-vector", forwarding::forward_write),
    Pattern::on_any(may_read, "read-of-splat", forwarding::read_splat),
    Pattern::on_any(may_write, "skip-dead-write", forwarding::skip_dead_write),
    Pattern::on_any(may_write, "drop-write-back", forwarding::drop_write_back),
    Pattern::on_any(may_write, "write-of-select", forwarding::write_of_select),
    Pattern::on_any(may_transfer, "prove-in-bounds", transfers::prove_in_bounds),
    Pattern::on_any(may_transfer, "transfer-through-cast", transfers::through_cast),
    Pattern::on_any(may_transfer, "transfer-through-slice", transfers::through_slice),
    Pattern::on(tensor::InsertSlice::DEF, "insert-of-write", transfers::insert_of_write),
    Pattern::on(Broadcast::DEF, "merge-broadcasts", shapes::merge_repeats),
    Pattern::on(ShapeCast::DEF, "merge-shape-casts", shapes::merge_repeats),
    Pattern::on(Transpose::DEF, "merge-transposes", shapes::merge_transposes),
    Pattern::on_any(shapes::only_moves_lanes, "rearrange-splat", shapes::rearrange_splat),
    Pattern::on(Extract::DEF, "static-position", shapes::static_position),
    Pattern::on(Insert::DEF, "static-position", shapes::static_position),
    Pattern::on(Extract::DEF, "merge-extracts", shapes::merge_extracts),
    Pattern::on(Extract::DEF, "extract-of-broadcast", shapes::extract_of_broadcast),
    Pattern::on(Extract::DEF, "extract-of-reshape", shapes::extract_of_reshape),
    Pattern::on(FromElements::DEF, "equal-elements", shapes::equal_elements),
    Pattern::on(ToElements::DEF, "known-elements", shapes::known_elements),
    Pattern::on(ExtractMap::DEF, "propagate-extract-map", distribute::propagate),
];
