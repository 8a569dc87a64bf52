//! How affine expressions, maps and sets are written.

use std::fmt::{self, Display, Formatter, Write};

use super::attributes::separated;
use crate::ir::{AffineExpr, AffineMap, AffineOp, IntegerSet};

/// How tightly the place where an expression stands binds it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Sum,
    Product,
    Factor,
}

/// `x` and `n` if `expr` is `x * -n`.
fn as_negation(expr: &AffineExpr) -> Option<(&AffineExpr, i64)> {
    let AffineExpr::Binary(AffineOp::Mul, both) = expr else { return None };
    Some((&both.0, both.1.as_const()?.checked_neg().filter(|&factor| factor > 0)?))
}

/// Writes `expr` so that it reads back as the same tree. `leaf` writes a dim or symbol.
pub fn write_expr<W: Write>(
    out: &mut W,
    expr: &AffineExpr,
    binding: Binding,
    leaf: &impl Fn(&mut W, &AffineExpr) -> fmt::Result,
) -> fmt::Result {
    let (op, (left, right)) = match expr {
        AffineExpr::Const(i64::MIN) => return write!(out, "(-{} - 1)", i64::MAX),
        AffineExpr::Const(value) => return write!(out, "{value}"),
        AffineExpr::Dim(_) | AffineExpr::Symbol(_) => return leaf(out, expr),
        AffineExpr::Binary(op, both) => (*op, &**both),
    };
    let own = if op == AffineOp::Add { Binding::Sum } else { Binding::Product };
    if own < binding {
        out.write_str("(")?;
        write_expr(out, expr, Binding::Sum, leaf)?;
        return out.write_str(")");
    }
    if let Some((negated, 1)) = as_negation(expr) {
        out.write_str("-")?;
        return write_expr(out, negated, Binding::Factor, leaf);
    }
    write_expr(out, left, if op == AffineOp::Add { own } else { Binding::Factor }, leaf)?;
    let operator = match (op, as_negation(right), right.as_const()) {
        (AffineOp::Add, Some((negated, factor)), _) => {
            out.write_str(" - ")?;
            if factor == 1 {
                return write_expr(out, negated, Binding::Product, leaf);
            }
            write_expr(out, negated, Binding::Factor, leaf)?;
            return write!(out, " * {factor}");
        }
        (AffineOp::Add, _, Some(value)) if value < 0 && value != i64::MIN => {
            return write!(out, " - {}", -value);
        }
        (AffineOp::Add, ..) => " + ",
        (AffineOp::Mul, ..) => " * ",
        (AffineOp::Mod, ..) => " mod ",
        (AffineOp::FloorDiv, ..) => " floordiv ",
        (AffineOp::CeilDiv, ..) => " ceildiv ",
    };
    out.write_str(operator)?;
    write_expr(
        out,
        right,
        if op == AffineOp::Add { Binding::Product } else { Binding::Factor },
        leaf,
    )
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_expr(f, self, Binding::Sum, &|f, leaf| match leaf {
            Self::Symbol(symbol) => write!(f, "s{symbol}"),
            _ => write!(f, "d{}", leaf.as_dim().unwrap_or(0)),
        })
    }
}

fn write_inputs(f: &mut Formatter<'_>, map: &AffineMap) -> fmt::Result {
    f.write_str("(")?;
    separated(f, 0..map.dims(), |f, dim| write!(f, "d{dim}"))?;
    if map.symbols() == 0 {
        return f.write_str(")");
    }
    f.write_str(")[")?;
    separated(f, 0..map.symbols(), |f, symbol| write!(f, "s{symbol}"))?;
    f.write_str("]")
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(f, self)?;
        f.write_str(" -> (")?;
        separated(f, self.results(), |f, result| write!(f, "{result}"))?;
        f.write_str(")")
    }
}

impl Display for IntegerSet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(f, &self.map)?;
        f.write_str(" : (")?;
        separated(f, self.map.results().iter().zip(&*self.equalities), |f, (side, &equal)| {
            write!(f, "{side} {} 0", if equal { "==" } else { ">=" })
        })?;
        f.write_str(")")
    }
}
