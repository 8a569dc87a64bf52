//! What the parser refuses for its size alone. Each limit is far above real use, and low enough
//! that later passes may recurse over, and multiply, whatever was accepted.

/// The length of an input. Locations are 32-bit offsets.
pub const INPUT_BYTES: usize = 1 << 31;

/// Regions in regions, within one function.
pub const REGION_DEPTH: usize = 256;

/// Attributes and types in one another, through aliases too.
pub const ATTRIBUTE_DEPTH: usize = 64;

/// The height of an affine expression, in which each term of a sum adds a level.
pub const AFFINE_DEPTH: usize = 256;

/// How much longer than the whole input one attribute or type may be with its aliases written out.
pub const ALIAS_GROWTH_BYTES: usize = 1 << 20;

/// The dims of a vector, tensor or memref.
pub const RANK: usize = 64;

/// The lanes of a vector, over all its dims.
pub const VECTOR_LANES: i64 = 1 << 24;

/// The width of an integer type, as in MLIR.
pub const INTEGER_BITS: u32 = (1 << 24) - 1;

/// The width of an element of a `dense<...>` constant.
pub const ELEMENT_BITS: u32 = 4096;
