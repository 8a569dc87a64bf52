//! MLIR text: the parser and the printer.

use std::fmt;

// Enough for messages until the printer takes over.
impl fmt::Display for crate::ir::Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.shape())
    }
}

impl fmt::Display for crate::ir::Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.splat_bits())
    }
}
