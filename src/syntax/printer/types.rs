//! How types are written.

use std::fmt::{self, Display, Formatter};

use super::attributes::{Suffix, separated, write_attr};
use crate::ir::{DYNAMIC, Signedness, Type, TypeKind};

/// A size, offset or stride.
pub struct Extent(pub i64);

impl Display for Extent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0 == DYNAMIC { f.write_str("?") } else { write!(f, "{}", self.0) }
    }
}

/// Whether a list of results needs parentheses after an arrow.
pub fn needs_parentheses(results: &[Type]) -> bool {
    !matches!(results, [only] if only.signature().is_none())
}

fn list(f: &mut Formatter<'_>, open: &str, types: &[Type], close: &str) -> fmt::Result {
    f.write_str(open)?;
    separated(f, types, |f, ty| write!(f, "{ty}"))?;
    f.write_str(close)
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (container, encoding) = match self.kind() {
            TypeKind::Integer(bits, Signedness::Signless) => return write!(f, "i{bits}"),
            TypeKind::Integer(bits, Signedness::Signed) => return write!(f, "si{bits}"),
            TypeKind::Integer(bits, Signedness::Unsigned) => return write!(f, "ui{bits}"),
            TypeKind::Index => return f.write_str("index"),
            TypeKind::Float(kind) => return f.write_str(kind.name()),
            TypeKind::None => return f.write_str("none"),
            TypeKind::Complex(part) => return write!(f, "complex<{part}>"),
            TypeKind::Opaque(text) => return write!(f, "!{text}"),
            TypeKind::Tuple(types) => return list(f, "tuple<", types, ">"),
            TypeKind::Function { inputs, results } => {
                list(f, "(", inputs, ") -> ")?;
                let (open, close) = if needs_parentheses(results) { ("(", ")") } else { ("", "") };
                return list(f, open, results, close);
            }
            TypeKind::Vector { .. } => ("vector<", None),
            TypeKind::Tensor { encoding, .. } => ("tensor<", encoding.as_ref()),
            TypeKind::UnrankedTensor { .. } => ("tensor<*x", None),
            TypeKind::MemRef { .. } => ("memref<", None),
            TypeKind::UnrankedMemRef { .. } => ("memref<*x", None),
        };
        f.write_str(container)?;
        for (dim, &size) in self.shape().iter().enumerate() {
            match self.scalable_dims().get(dim) {
                Some(true) => write!(f, "[{size}]x")?,
                _ => write!(f, "{}x", Extent(size))?,
            }
        }
        write!(f, "{}", self.element())?;
        for attr in [encoding, self.layout(), self.space()].into_iter().flatten() {
            f.write_str(", ")?;
            write_attr(f, attr, Suffix::UnlessDefault)?;
        }
        f.write_str(">")
    }
}
