//! Affine expressions, maps and sets. `Display` comes from `syntax`.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Atom, DYNAMIC, Linear, Shape, Strided};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

impl AffineOp {
    /// Wraps on overflow, as `index` arithmetic does. `None` for a divisor with no meaning.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let rounded = |up: bool| {
            let quotient = left.checked_div(right)?;
            let positive = (left < 0) == (right < 0);
            let adjust = left % right != 0 && positive == up;
            Some(quotient + i64::from(adjust) * if up { 1 } else { -1 })
        };
        match self {
            Self::Add => Some(left.wrapping_add(right)),
            Self::Mul => Some(left.wrapping_mul(right)),
            Self::Mod => (right > 0).then(|| left.rem_euclid(right)),
            Self::FloorDiv => rounded(false),
            Self::CeilDiv => rounded(true),
        }
    }
}

/// A tree, kept as it was written. The operators fold only constants and identities;
/// [`simplified`](Self::simplified) gives the normal form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AffineExpr {
    Dim(usize),
    Symbol(usize),
    Const(i64),
    Binary(AffineOp, Arc<(AffineExpr, AffineExpr)>),
}

impl AffineExpr {
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        use AffineOp::*;
        match (op, left.as_const(), right.as_const()) {
            (_, Some(a), Some(b)) if let Some(value) = op.apply(a, b) => Self::Const(value),
            (Add, _, Some(0)) | (Mul | FloorDiv | CeilDiv, _, Some(1)) => left,
            (Mul, _, Some(0)) | (Mod, _, Some(1)) => Self::Const(0),
            (Add | Mul, Some(_), None) => Self::binary(op, right, left),
            _ => Self::Binary(op, Arc::new((left, right))),
        }
    }

    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::FloorDiv, self, divisor.into())
    }

    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::CeilDiv, self, divisor.into())
    }

    pub fn modulo(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::Mod, self, divisor.into())
    }

    pub fn as_const(&self) -> Option<i64> {
        if let Self::Const(value) = self { Some(*value) } else { None }
    }

    pub fn as_dim(&self) -> Option<usize> {
        if let Self::Dim(dim) = self { Some(*dim) } else { None }
    }

    /// Whether `test` holds for this expression or any part of it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || matches!(self, Self::Binary(_, both) if both.0.any(test) || both.1.any(test))
    }

    pub fn uses_dim(&self, dim: usize) -> bool {
        self.any(&mut |part| *part == Self::Dim(dim))
    }

    /// Replaces each dim and symbol by what `leaf` gives for it.
    pub fn substitute(&self, leaf: &mut impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Const(_) => self.clone(),
            Self::Dim(_) | Self::Symbol(_) => leaf(self),
            Self::Binary(op, both) => {
                Self::binary(*op, both.0.substitute(leaf), both.1.substitute(leaf))
            }
        }
    }

    /// Replaces dim `i` by `dims[i]`, and keeps symbols.
    pub fn with_dims(&self, dims: &[Self]) -> Self {
        self.substitute(&mut |leaf| leaf.as_dim().map_or(leaf, |dim| &dims[dim]).clone())
    }

    /// `None` on a divisor with no meaning.
    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self {
            Self::Dim(dim) => dims.get(*dim).copied(),
            Self::Symbol(symbol) => symbols.get(*symbol).copied(),
            Self::Const(value) => Some(*value),
            Self::Binary(op, both) => {
                op.apply(both.0.evaluate(dims, symbols)?, both.1.evaluate(dims, symbols)?)
            }
        }
    }

    /// The expression as a sum. Its atoms are dims, symbols and the parts that are not linear.
    pub fn linear(&self) -> Linear<AffineExpr> {
        self.linear_over(&mut |leaf| Linear::atom(leaf.clone()), Linear::binary)
    }

    /// The expression as a sum of other atoms. `leaf` gives each dim and symbol, from left to
    /// right, and `binary` each part that is no plain sum or multiple.
    pub fn linear_over<A: Atom>(
        &self,
        leaf: &mut impl FnMut(&Self) -> Linear<A>,
        binary: fn(AffineOp, Linear<A>, Linear<A>) -> Linear<A>,
    ) -> Linear<A> {
        let Self::Binary(op, both) = self else {
            return self.as_const().map_or_else(|| leaf(self), Linear::constant);
        };
        let mut left = both.0.linear_over(leaf, binary);
        match (op, &both.1) {
            (AffineOp::Mul, &Self::Const(factor)) => left * factor,
            (AffineOp::Add, &Self::Const(constant)) => {
                left.constant = left.constant.wrapping_add(constant);
                left
            }
            (_, right) => binary(*op, left, right.linear_over(leaf, binary)),
        }
    }

    /// Like terms gathered, and exact multiples taken out of divisions.
    pub fn simplified(&self) -> Self {
        if self.is_plain_sum() { self.clone() } else { (&self.linear()).into() }
    }

    /// Whether it is linear, and just as [`simplified`](Self::simplified) would write it.
    pub fn is_plain_sum(&self) -> bool {
        match self {
            Self::Const(_) => true,
            Self::Binary(AffineOp::Add, both) if let Self::Const(constant) = both.1 => {
                constant != 0 && both.0.last_of_sorted_terms().is_some()
            }
            _ => self.last_of_sorted_terms().is_some(),
        }
    }

    /// For a sum of multiples of ascending dims and symbols, the last of those.
    fn last_of_sorted_terms(&self) -> Option<&Self> {
        fn leaf_of(term: &AffineExpr) -> Option<&AffineExpr> {
            let leaf = match term {
                AffineExpr::Binary(AffineOp::Mul, both) => {
                    both.1.as_const().filter(|factor| !matches!(factor, 0 | 1)).map(|_| &both.0)?
                }
                _ => term,
            };
            matches!(leaf, AffineExpr::Dim(_) | AffineExpr::Symbol(_)).then_some(leaf)
        }
        let Self::Binary(AffineOp::Add, both) = self else { return leaf_of(self) };
        let last = leaf_of(&both.1)?;
        (both.0.last_of_sorted_terms()? < last).then_some(last)
    }
}

impl Atom for AffineExpr {
    fn nonlinear(op: AffineOp, left: Linear<Self>, right: Linear<Self>) -> Self {
        Self::binary(op, (&left).into(), (&right).into())
    }
}

impl From<&Linear<AffineExpr>> for AffineExpr {
    fn from(sum: &Linear<AffineExpr>) -> Self {
        sum.to_expr(&mut AffineExpr::clone)
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::Const(value)
    }
}

impl<T: Into<AffineExpr>> Add<T> for AffineExpr {
    type Output = Self;
    fn add(self, right: T) -> Self {
        Self::binary(AffineOp::Add, self, right.into())
    }
}

impl<T: Into<AffineExpr>> Mul<T> for AffineExpr {
    type Output = Self;
    fn mul(self, right: T) -> Self {
        Self::binary(AffineOp::Mul, self, right.into())
    }
}

impl<T: Into<AffineExpr>> Sub<T> for AffineExpr {
    type Output = Self;
    fn sub(self, right: T) -> Self {
        Self::binary(AffineOp::Add, self, -right.into())
    }
}

impl Neg for AffineExpr {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1
    }
}

/// `(d0, d1)[s0] -> (...)`. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    dims: u32,
    symbols: u32,
    results: Results,
}

/// The results of a map. Most are a run of [`COMMON_RESULTS`], and need no memory of their own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Results {
    Common { start: u8, end: u8 },
    Other(Arc<[AffineExpr]>),
}

static COMMON_RESULTS: [AffineExpr; 8] = {
    use AffineExpr::{Const, Dim};
    [Const(0), Dim(0), Dim(1), Dim(2), Dim(3), Dim(4), Dim(5), Dim(6)]
};

impl FromIterator<AffineExpr> for Results {
    fn from_iter<I: IntoIterator<Item = AffineExpr>>(results: I) -> Self {
        let mut all = SmallVec::<[AffineExpr; 4]>::new();
        results.into_iter().for_each(|result| all.push(result));
        let start = all.first().and_then(AffineExpr::as_dim).map_or(0, |dim| dim + 1);
        match COMMON_RESULTS.get(start..start + all.len()) == Some(&all) {
            true => Self::Common { start: start as u8, end: (start + all.len()) as u8 },
            false => Self::Other(all[..].into()),
        }
    }
}

impl AffineMap {
    pub fn new(dims: usize, symbols: usize, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self { dims: dims as u32, symbols: symbols as u32, results: results.into_iter().collect() }
    }

    /// The map from `dims` dims to those in `picked`.
    pub fn of_dims(dims: usize, picked: impl IntoIterator<Item = usize>) -> Self {
        Self::new(dims, 0, picked.into_iter().map(AffineExpr::Dim))
    }

    pub fn identity(dims: usize) -> Self {
        Self::of_dims(dims, 0..dims)
    }

    /// The map from `dims` dims to the last `results` of them.
    pub fn minor_identity(dims: usize, results: usize) -> Self {
        Self::of_dims(dims, dims.saturating_sub(results)..dims)
    }

    pub fn dims(&self) -> usize {
        self.dims as usize
    }

    pub fn symbols(&self) -> usize {
        self.symbols as usize
    }

    /// Dims and symbols together: the number of operands that the map takes.
    pub fn inputs(&self) -> usize {
        self.dims() + self.symbols()
    }

    pub fn results(&self) -> &[AffineExpr] {
        match &self.results {
            Results::Common { start, end } => &COMMON_RESULTS[(*start).into()..(*end).into()],
            Results::Other(results) => results,
        }
    }

    pub fn is_minor_identity(&self) -> bool {
        let Some(skipped) = self.dims().checked_sub(self.results().len()) else { return false };
        self.results().iter().zip(skipped..).all(|(result, dim)| result.as_dim() == Some(dim))
    }

    pub fn is_identity(&self) -> bool {
        self.dims() == self.results().len() && self.is_minor_identity()
    }

    /// The dim of each result, if all are plain dims and none repeats.
    pub fn projected_permutation(&self) -> Option<Vec<usize>> {
        let dims: Vec<usize> =
            self.results().iter().map(AffineExpr::as_dim).collect::<Option<_>>()?;
        (0..dims.len()).all(|at| !dims[..at].contains(&dims[at])).then_some(dims)
    }

    pub fn is_permutation(&self) -> bool {
        self.dims() == self.results().len() && self.projected_permutation().is_some()
    }

    pub fn uses_dim(&self, dim: usize) -> bool {
        self.results().iter().any(|result| result.uses_dim(dim))
    }

    /// The first result that is exactly `dim`.
    pub fn position_of(&self, dim: usize) -> Option<usize> {
        self.results().iter().position(|result| result.as_dim() == Some(dim))
    }

    /// This map applied to the results of `inner`. The two share their symbols.
    pub fn after(&self, inner: &AffineMap) -> Self {
        let results = self.results().iter().map(|result| result.with_dims(inner.results()));
        Self::new(inner.dims(), self.symbols().max(inner.symbols()), results)
    }

    /// The results for `inputs`: the dims, then the symbols.
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Shape> {
        let (dims, symbols) = inputs.split_at_checked(self.dims())?;
        self.results().iter().map(|result| result.evaluate(dims, symbols)).collect()
    }

    /// A layout map such as `(i, j)[s] -> (i * s + j + 4)` as strides.
    pub fn as_strided(&self) -> Option<Strided> {
        let [address] = self.results() else { return None };
        let address = address.linear();
        let mut layout =
            Strided { offset: address.constant, strides: Shape::from_elem(0, self.dims()) };
        let has_dim = |expr: &AffineExpr| expr.any(&mut |part| part.as_dim().is_some());
        for (atom, factor) in address.terms() {
            match atom {
                AffineExpr::Dim(dim) => layout.strides[*dim] = *factor,
                _ if !has_dim(atom) => layout.offset = DYNAMIC,
                AffineExpr::Binary(AffineOp::Mul, both) => {
                    let scaled = if has_dim(&both.0) { &both.0 } else { &both.1 };
                    if scaled.linear().constant != 0 {
                        layout.offset = DYNAMIC;
                    }
                    for (dim, _) in scaled.linear().terms() {
                        layout.strides[dim.as_dim()?] = DYNAMIC;
                    }
                }
                _ => return None,
            }
        }
        Some(layout)
    }
}

/// The points at which each result of `map` is zero (where `equalities` says so) or at least zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub map: AffineMap,
    pub equalities: Arc<Vec<bool>>,
}
