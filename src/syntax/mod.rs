//! MLIR text: the parser and the printer, and `Display` for types, attributes and affine maps.
//!
//! An op's custom syntax is its format string (see `grammar/format.pest`), which drives both
//! directions. What a format cannot say is in a hand-written clause.

mod clauses;
mod format;
pub mod limits;
mod parser;
mod printer;

pub use format::check_format;
pub use parser::{expand_sparse, parse, parse_attr, parse_split, parse_type};
pub use printer::{Form, print, print_abridged, print_op, write};

/// The line that separates the pieces of a split file.
pub const SPLIT_MARKER: &str = "// -----";

/// The attribute in which an op of another dialect keeps its `<{...}>`.
const PROPERTIES: &str = "<properties>";

/// The attribute with which the generic form says how operands split into groups.
const SEGMENT_SIZES: &str = "operandSegmentSizes";

/// Runs `work` with enough stack for one level of regions and the deepest attribute.
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const NEEDED: usize = if cfg!(debug_assertions) { 1536 << 10 } else { 512 << 10 };
    stacker::maybe_grow(NEEDED, 8 << 20, work)
}

/// Whether `byte` can continue a bare identifier.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}
