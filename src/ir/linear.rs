//! Sums of multiples of atoms: the normal form of index arithmetic.

use std::ops::{Add, Mul, Sub};

use smallvec::SmallVec;

use super::{AffineExpr, AffineOp};

/// What a [`Linear`] sums: a variable, or a part that is not linear.
pub trait Atom: Clone + Ord {
    fn nonlinear(op: AffineOp, left: Linear<Self>, right: Linear<Self>) -> Self;
}

/// `constant + factor * atom + ...`, sorted by atom, with no zero factor. Arithmetic wraps.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear<A> {
    terms: SmallVec<[(A, i64); 3]>,
    pub constant: i64,
}

impl<A: Clone + Ord> Linear<A> {
    pub fn constant(constant: i64) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub fn atom(atom: A) -> Self {
        let mut sum = Self::constant(0);
        sum.terms.push((atom, 1));
        sum
    }

    pub fn terms(&self) -> &[(A, i64)] {
        &self.terms
    }

    pub fn as_const(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn factor(&self, atom: &A) -> i64 {
        self.terms.iter().find(|term| term.0 == *atom).map_or(0, |term| term.1)
    }

    /// `self + factor * other`.
    pub fn plus_multiple(mut self, other: &Self, factor: i64) -> Self {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        for (atom, times) in &other.terms {
            self.add_term(atom, times.wrapping_mul(factor));
        }
        self
    }

    /// `left * left_factor + right * right_factor`, in one pass.
    pub fn combination(left: &Self, left_factor: i64, right: &Self, right_factor: i64) -> Self {
        let scaled = |one: i64, other: i64| {
            one.wrapping_mul(left_factor).wrapping_add(other.wrapping_mul(right_factor))
        };
        let mut sum = Self::constant(scaled(left.constant, right.constant));
        let (mut left, mut right) = (left.terms(), right.terms());
        loop {
            let (atom, factor);
            (atom, factor, left, right) = match (left, right) {
                ([], []) => return sum,
                ([l, ls @ ..], [r, rs @ ..]) if l.0 == r.0 => (&l.0, scaled(l.1, r.1), ls, rs),
                ([l, ..], [r, rs @ ..]) if r.0 < l.0 => (&r.0, scaled(0, r.1), left, rs),
                ([l, ls @ ..], _) => (&l.0, scaled(l.1, 0), ls, right),
                ([], [r, rs @ ..]) => (&r.0, scaled(0, r.1), left, rs),
            };
            if factor != 0 {
                sum.terms.push((atom.clone(), factor));
            }
        }
    }

    /// `self - other - margin`.
    pub fn above(&self, other: &Self, margin: i64) -> Self {
        let mut gap = Self::combination(self, 1, other, -1);
        gap.constant = gap.constant.wrapping_sub(margin);
        gap
    }

    /// Adds `factor * atom`.
    pub fn add_term(&mut self, atom: &A, factor: i64) {
        match self.terms.binary_search_by(|term| term.0.cmp(atom)) {
            Ok(at) => match self.terms[at].1.wrapping_add(factor) {
                0 => drop(self.terms.remove(at)),
                total => self.terms[at].1 = total,
            },
            Err(_) if factor == 0 => {}
            Err(at) if at == self.terms.len() => self.terms.push((atom.clone(), factor)),
            Err(at) => self.terms.insert(at, (atom.clone(), factor)),
        }
    }

    /// Drops the constant, divides the terms by their greatest common divisor, and gives that.
    pub fn reduce(&mut self) -> i64 {
        let common = self.terms.iter().map(|term| term.1.unsigned_abs()).fold(0, gcd);
        let divisor = i64::try_from(common).unwrap_or(1).max(1);
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
        }
        self.constant = 0;
        divisor
    }
}

impl<A: Atom> Linear<A> {
    /// `left op right`, as linear as it can be made.
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        match (op, left.as_const(), right.as_const()) {
            (AffineOp::Add, ..) => left + right,
            (AffineOp::Mul, _, Some(factor)) => left * factor,
            (AffineOp::Mul, Some(factor), _) => right * factor,
            (_, Some(a), Some(b)) if let Some(value) = op.apply(a, b) => Self::constant(value),
            (_, _, Some(divisor)) if divisor > 0 => left.divided(op, divisor),
            _ => Self::atom(A::nonlinear(op, left, right)),
        }
    }

    /// Takes the exact multiples of `divisor` out of a division or remainder.
    fn divided(self, op: AffineOp, divisor: i64) -> Self {
        let (mut exact, mut terms) = (SmallVec::new(), SmallVec::new());
        for (atom, factor) in self.terms {
            match factor % divisor {
                0 => exact.push((atom, factor / divisor)),
                _ => terms.push((atom, factor)),
            }
        }
        let whole = if self.constant % divisor == 0 { self.constant } else { 0 };
        let rest = Self { terms, constant: self.constant - whole };
        let rest = match rest.as_const().and_then(|value| op.apply(value, divisor)) {
            Some(value) => Self::constant(value),
            None => Self::atom(A::nonlinear(op, rest, Self::constant(divisor))),
        };
        if op == AffineOp::Mod {
            return rest;
        }
        rest + Self { terms: exact, constant: whole / divisor }
    }

    /// The sum as a tree, with `leaf` giving the tree of each atom.
    pub fn to_expr(&self, leaf: &mut impl FnMut(&A) -> AffineExpr) -> AffineExpr {
        let terms = self.terms.iter().map(|(atom, factor)| leaf(atom) * *factor);
        terms.fold(AffineExpr::Const(0), Add::add) + self.constant
    }
}

/// `SmallVec`'s own goes through its general `extend`, which is slow for a few terms.
impl<A: Clone> Clone for Linear<A> {
    fn clone(&self) -> Self {
        let mut terms = SmallVec::new();
        self.terms.iter().for_each(|term| terms.push(term.clone()));
        Self { terms, constant: self.constant }
    }
}

impl<A: Clone + Ord> From<i64> for Linear<A> {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl<A: Clone + Ord, T: Into<Self>> Add<T> for Linear<A> {
    type Output = Self;
    fn add(self, other: T) -> Self {
        self.plus_multiple(&other.into(), 1)
    }
}

impl<A: Clone + Ord, T: Into<Self>> Sub<T> for Linear<A> {
    type Output = Self;
    fn sub(self, other: T) -> Self {
        self.plus_multiple(&other.into(), -1)
    }
}

impl<A: Clone + Ord> Mul<i64> for Linear<A> {
    type Output = Self;
    fn mul(mut self, factor: i64) -> Self {
        self.constant = self.constant.wrapping_mul(factor);
        self.terms.iter_mut().for_each(|term| term.1 = term.1.wrapping_mul(factor));
        if self.terms.iter().any(|term| term.1 == 0) {
            self.terms.retain(|term| term.1 != 0);
        }
        self
    }
}

pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while a != 1 && b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
