//! Closed forms of the integers that follow from the lane number.
//!
//! An [`Index`] is a subscript, or a choice between two indices by a mask. Clamps, mirrors and
//! wraps are choices, so each of their pieces can be a plain access.
//!
//! Invariant: in each lane that is on, the form equals the value, read as a signed number. So an
//! integer narrower than `index` keeps its form only where it provably does not wrap, or where
//! it can only be a subscript; see [`super::wrapping`].

use std::rc::Rc;

use super::subscripts::Separated;
use super::{Wide, Widener};
use crate::analysis::bounds;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::{self, CmpI, CmpIPredicate, Overflow, Select};
use crate::dialects::{index, math};
use crate::ir::AffineExpr::{self, Binary, Const};
use crate::ir::{AffineOp, Builder, Ir, Op, OpDef, Type, Value};

/// The most pieces of one index.
const MOST_PIECES: usize = 6;
/// Constants and factors beyond this are for hashing, which may wrap, and not for addressing.
pub const LARGEST_FACTOR: u64 = 1 << 28;

#[derive(Clone)]
pub enum Index {
    Sum(AffineExpr),
    /// The first where the mask is on, and the second elsewhere.
    Choice(Rc<(Wide, Index, Index)>),
}

impl Index {
    fn choice(mask: Wide, yes: Self, no: Self) -> Self {
        Self::Choice(Rc::new((mask, yes, no)))
    }

    pub fn pieces(&self) -> Vec<&AffineExpr> {
        match self {
            Self::Sum(sum) => vec![sum],
            Self::Choice(choice) => [choice.1.pieces(), choice.2.pieces()].concat(),
        }
    }

    /// Replaces each piece by what `change` makes of it.
    fn map(&self, change: &mut dyn FnMut(&AffineExpr) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Sum(sum) => change(sum),
            Self::Choice(choice) => {
                Some(Self::choice(choice.0.clone(), choice.1.map(change)?, choice.2.map(change)?))
            }
        }
    }

    fn zip(&self, other: &Self, combine: fn(AffineExpr, AffineExpr) -> AffineExpr) -> Option<Self> {
        self.map(&mut |left| {
            other.map(&mut |right| {
                let sum = combine(left.clone(), right.clone()).linear();
                let is_product = |atom: &AffineExpr| matches!(atom, Binary(AffineOp::Mul, _));
                let is_linear = !sum.terms().iter().any(|term| is_product(&term.0));
                is_linear.then(|| Self::Sum((&sum).into()))
            })
        })
    }

    pub fn is_modest(&self) -> bool {
        let is_large = &mut |part: &AffineExpr| {
            part.as_const().is_some_and(|known| known.unsigned_abs() > LARGEST_FACTOR)
        };
        !self.pieces().iter().any(|piece| piece.any(is_large))
    }
}

impl Widener<'_> {
    /// Records that `scalar`, an `index`, is `sum`.
    pub fn bind_index(&mut self, b: &mut Builder, scalar: Value, sum: AffineExpr) {
        let wide = self.evaluate(b, &sum, b.ty(scalar));
        if !wide.dims.is_empty() {
            self.indices.insert(scalar, Index::Sum(sum));
        }
        self.bind(scalar, wide);
    }

    /// The form of any integer of at most 64 bits.
    pub(super) fn index(&mut self, b: &mut Builder, scalar: Value) -> Index {
        self.indices.get(&scalar).cloned().unwrap_or_else(|| Index::Sum(self.opaque(b, scalar)))
    }

    /// `scalar` as a symbol.
    fn opaque(&mut self, b: &mut Builder, scalar: Value) -> AffineExpr {
        let mut wide = self.wide(scalar);
        if b.constant_int(wide.value).is_none() {
            let ty = b.ty(wide.value).with_element(Type::INDEX);
            wide.value = arith::cast(b, wide.value, ty, true);
        }
        self.symbol(b, wide)
    }

    /// The form of `scalar`, if it has no choices.
    pub fn subscript(&mut self, b: &mut Builder, scalar: Value) -> AffineExpr {
        match self.index(b, scalar) {
            Index::Sum(sum) => sum,
            Index::Choice(_) => self.opaque(b, scalar),
        }
    }

    /// The form of each result of a map over values of the body.
    pub(super) fn indices_of(&mut self, b: &mut Builder, applied: &AppliedMap) -> Vec<Index> {
        let index = |single: AppliedMap| {
            if let Some(operand) = single.operand(&single.results()[0]) {
                return self.index(b, operand);
            }
            let sum = single.exprs(|operand| self.subscript(b, operand)).remove(0);
            let sum = self.simplified(b, &sum);
            let wrapped = match &sum {
                Binary(AffineOp::Mod, both) if both.1.as_const() > Some(0) => {
                    self.wrapped(b, &both.0, &both.1, &sum)
                }
                _ => None,
            };
            wrapped.unwrap_or(Index::Sum(sum))
        };
        applied.split().map(index).collect()
    }

    /// Converts `op` if it computes or compares indices, and says whether it did. Where only the
    /// form of its result is known, that is recorded, and the op is still to be converted.
    pub(super) fn index_op(&mut self, b: &mut Builder, op: Op) -> bool {
        if self.wrapping_subscript(b, op).is_some() {
            return false;
        }
        let operands = b.operands(op);
        if operands.iter().all(|&operand| self.wide(operand).dims.is_empty()) {
            return false;
        }
        let is_integer =
            |ty: Type| ty.is_index() || ty.is_integer() && matches!(ty.bits(), Some(8..=64));
        let has_form = operands.iter().any(|operand| self.indices.contains_key(operand))
            && operands.last().is_some_and(|&last| is_integer(b.ty(last)));
        if self.affine_op(b, op).is_some() {
            return true;
        }
        let (true, &[result]) = (has_form, b.results(op)) else { return false };
        if let Some(compare) = b.cast::<CmpI>(op) {
            return self.comparison(b, compare).map(|mask| self.bind(result, mask)).is_some();
        }
        let ty = b.ty(result);
        let form = is_integer(ty).then(|| self.form(b, op)).flatten();
        let Some(form) = form.filter(Index::is_modest) else { return false };
        // Multiples of what may be any number are a hash, which wraps.
        let is_wild = form.pieces().iter().any(|piece| !self.wild_symbols(b, piece).is_empty());
        let is_promised = ty.is_index() || arith::overflow(b, op).contains(Overflow::NSW);
        let may_wrap = || {
            !is_promised
                && ty.bits() == Some(64)
                && form.pieces().iter().any(|it| self.may_start_anywhere(b, it))
        };
        if [&arith::MULI, &index::MUL, &arith::SHLI, &index::SHL].contains(&b.def(op))
            && (is_wild || may_wrap())
        {
            return false;
        }
        let is_exact = is_promised || self.fits(b, &form, ty.bits().unwrap_or(64));
        let wide = match &form {
            Index::Sum(sum) if !is_wild && self.separated(sum).is_some() => {
                Some(self.evaluate(b, sum, ty))
            }
            _ => None,
        };
        let is_uniform = wide.as_ref().is_some_and(|wide| wide.dims.is_empty());
        if is_exact && !is_uniform && form.pieces().len() <= MOST_PIECES {
            self.indices.insert(result, form);
        }
        wide.map(|wide| self.bind(result, wide)).is_some()
    }

    /// Converts an affine op on indices that divides only by constants, and so cannot trap.
    fn affine_op(&mut self, b: &mut Builder, op: Op) -> Option<()> {
        let (applied, order) = match () {
            _ if let Some(apply) = b.cast::<affine::Apply>(op) => (apply.applied(b), None),
            _ if let Some(it) = b.cast::<affine::DelinearizeIndex>(op) => (it.applied(b), None),
            _ if let Some(it) = b.cast::<affine::LinearizeIndex>(op) => (it.applied(b), None),
            _ if let Some(min) = b.cast::<affine::Min>(op) => {
                (min.applied(b), Some(CmpIPredicate::Sle))
            }
            _ => (b.cast::<affine::Max>(op)?.applied(b), Some(CmpIPredicate::Sge)),
        };
        let mut forms = self.indices_of(b, &applied);
        if let Some(order) = order {
            let extreme = forms.into_iter().reduce(|x, y| self.extreme(b, x, order, y));
            forms = extreme.into_iter().collect();
        }
        for (at, form) in forms.into_iter().enumerate() {
            let (result, wide) = (b.results(op)[at], self.value_of(b, &form));
            if !wide.dims.is_empty() && form.pieces().len() <= MOST_PIECES {
                self.indices.insert(result, form);
            }
            self.bind(result, wide);
        }
        Some(())
    }

    pub(super) fn value_of(&self, b: &mut Builder, index: &Index) -> Wide {
        match index {
            Index::Sum(sum) => self.evaluate(b, sum, Type::INDEX),
            Index::Choice(choice) => {
                let [yes, no] = [&choice.1, &choice.2].map(|side| self.value_of(b, side));
                self.apply(b, Select::DEF, &[choice.0.clone(), yes, no])
            }
        }
    }

    /// The form that the result of `op` has unless it wraps.
    fn form(&mut self, b: &mut Builder, op: Op) -> Option<Index> {
        let (def, operands) = (b.def(op), b.operands(op).to_vec());
        let is = |defs: &[&OpDef]| defs.contains(&def);
        if let [condition, yes, no] = operands[..] {
            is(&[Select::DEF]).then_some(())?;
            return Some(Index::choice(
                self.wide(condition),
                self.index(b, yes),
                self.index(b, no),
            ));
        }
        let x = self.index(b, operands[0]);
        if let [source] = operands[..] {
            return match () {
                _ if is(&[&arith::INDEX_CAST, &index::CASTS, &arith::EXTSI, &arith::TRUNCI]) => {
                    Some(x)
                }
                _ if is(&[&arith::INDEX_CASTUI, &index::CASTU, &arith::EXTUI]) => {
                    self.is_natural(b, source).then_some(x)
                }
                _ if is(&[&math::ABSI]) => {
                    let negated = Index::Sum(Const(0)).zip(&x, |zero, x| zero - x)?;
                    Some(self.extreme(b, x, CmpIPredicate::Sge, negated))
                }
                _ => None,
            };
        }
        let y = self.index(b, operands[1]);
        match () {
            _ if is(&[&arith::ADDI, &index::ADD]) => x.zip(&y, |x, y| x + y),
            _ if is(&[&arith::SUBI, &index::SUB]) => x.zip(&y, |x, y| x - y),
            _ if is(&[&arith::MULI, &index::MUL]) => x.zip(&y, |x, y| x * y),
            _ if y.is_modest() => self.nonlinear_form(b, op, x, y),
            _ => None,
        }
    }

    fn nonlinear_form(&mut self, b: &mut Builder, op: Op, x: Index, y: Index) -> Option<Index> {
        use AffineOp::{FloorDiv, Mul};
        use CmpIPredicate::{Sge, Sle};
        let (def, [left, right]) = (b.def(op), [0, 1].map(|at| b.operands(op)[at]));
        let is = |defs: &[&OpDef]| defs.contains(&def);
        let constant = b.constant_int(self.wide(right).value);
        let power = constant.filter(|shift| (0..24).contains(shift)).map(|shift| 1 << shift);
        let is_natural = |this: &Self, b: &Ir| this.is_natural(b, left);
        let are_natural = |this: &Self, b: &Ir| is_natural(this, b) && this.is_natural(b, right);
        let (kind, by) = match () {
            _ if is(&[&arith::MINSI, &index::MINS])
                || is(&[&arith::MINUI, &index::MINU]) && are_natural(self, b) =>
            {
                return Some(self.extreme(b, x, Sle, y));
            }
            _ if is(&[&arith::MAXSI, &index::MAXS])
                || is(&[&arith::MAXUI, &index::MAXU]) && are_natural(self, b) =>
            {
                return Some(self.extreme(b, x, Sge, y));
            }
            _ if is(&[&arith::REMSI, &arith::REMUI, &index::REMS, &index::REMU]) => {
                return self.remainder(b, op, &x, &y);
            }
            _ if is(&[&arith::ANDI, &arith::ORI, &arith::XORI]) => {
                return x.map(&mut |x| self.bitwise(b, def, x, constant?));
            }
            _ if is(&[&arith::SHLI, &index::SHL]) => (Mul, power?),
            _ if is(&[&arith::SHRSI, &index::SHRS]) => (FloorDiv, power?),
            _ if is(&[&arith::FLOORDIVSI, &index::FLOORDIVS]) => (FloorDiv, constant?),
            _ if !is_natural(self, b) => return None,
            _ if is(&[&arith::SHRUI, &index::SHRU]) => (FloorDiv, power?),
            _ if is(&[&arith::DIVSI, &arith::DIVUI, &index::DIVS, &index::DIVU]) => {
                (FloorDiv, constant?)
            }
            _ => return None,
        };
        (by > 0).then_some(())?;
        x.map(&mut |x| {
            let whole = self.separable(b, &AffineExpr::binary(kind, x.clone(), by.into()));
            whole.or_else(|| (kind == FloorDiv).then(|| self.near_quotient(b, x, by))?)
        })
    }

    /// `x / divisor` as a choice of two numbers, if the lanes lie closer together than `divisor`.
    fn near_quotient(&mut self, b: &mut Builder, x: &AffineExpr, divisor: i64) -> Option<Index> {
        let Separated { uniform, lanes } = self.separated(x)?;
        let (least, most) = self.span(&lanes)?;
        (most.checked_sub(least)? < divisor).then_some(())?;
        let first = (uniform + least).floor_div(divisor);
        let room = first.clone() * divisor + (divisor - 1) - x.clone();
        self.choice_by_sign(b, &room, Index::Sum(first.clone()), Index::Sum(first + 1))
    }

    fn separable(&self, ir: &Ir, expr: &AffineExpr) -> Option<Index> {
        let expr = self.simplified(ir, expr);
        self.separated(&expr).map(|_| Index::Sum(expr))
    }

    /// `x & bits`, `x | bits` or `x ^ bits`, from the runs of ones in `bits`.
    fn bitwise(
        &mut self,
        b: &mut Builder,
        def: &OpDef,
        x: &AffineExpr,
        bits: i64,
    ) -> Option<Index> {
        let ones = if bits < 0 { !bits } else { bits };
        // A run from bit `p` up to bit `q` is `x mod 2^q - x mod 2^p`.
        let edges = (0..63).filter(|bit| (ones ^ ones << 1) >> bit & 1 == 1);
        let below = |bit: i64| x.clone().modulo(1 << bit) * (1 - 2 * (ones >> bit & 1));
        let picked = edges.map(below).fold(Const(0), |sum, part| sum + part);
        let and = if bits < 0 { x.clone() - picked } else { picked };
        let is_and = *def == arith::ANDI;
        let result = match is_and {
            true => and,
            false => x.clone() + bits - and * if *def == arith::ORI { 1 } else { 2 },
        };
        self.separable(b, &result).or_else(|| {
            let is_remainder = is_and && bits > 0 && bits & (bits + 1) == 0;
            is_remainder.then(|| self.wrapped(b, x, &Const(bits + 1), &result))?
        })
    }

    fn remainder(&mut self, b: &mut Builder, op: Op, x: &Index, y: &Index) -> Option<Index> {
        let (Index::Sum(dividend), Index::Sum(divisor)) = (x, y) else { return None };
        let floored = dividend.clone().modulo(divisor.clone());
        if divisor.as_const() > Some(0) && self.is_natural(b, b.operands(op)[0]) {
            return self
                .separable(b, &floored)
                .or_else(|| self.wrapped(b, dividend, divisor, &floored));
        }
        let is_arith = [&arith::REMSI, &arith::REMUI].contains(&b.def(op));
        (is_arith && self.is_uniform(divisor) && b.ty(b.result(op)).is_index()).then_some(())?;
        let operands = [0, 1].map(|at| self.wide(b.operands(op)[at]));
        let computed = self.elementwise(b, op, &operands).remove(0);
        let computed = self.symbol(b, computed);
        self.near_remainder(b, dividend, divisor, &computed)
    }

    /// `x mod period`, which is `otherwise`, as pieces that do not divide lane by lane.
    fn wrapped(
        &mut self,
        b: &mut Builder,
        x: &AffineExpr,
        period: &AffineExpr,
        otherwise: &AffineExpr,
    ) -> Option<Index> {
        let Separated { uniform, lanes } = self.separated(x).filter(|_| !self.is_uniform(x))?;
        let (least, most) = self.span(&lanes)?;
        (most.checked_sub(least)? < period.as_const()?).then_some(())?;
        // A period that is added keeps a dividend that starts below zero near it.
        for near in [x.clone(), x.clone() + period.clone()] {
            let room = period.clone() * 2 - 1 - near.clone();
            if self.is_nonnegative(b, &near) && self.is_nonnegative(b, &room) {
                return self.near_remainder(b, &near, period, otherwise);
            }
        }
        let near = (uniform + least).modulo(period.clone()) + lanes - least;
        self.near_remainder(b, &near, period, otherwise)
    }

    /// The remainder of `x`: a difference where `x` is below twice the period, else `otherwise`.
    fn near_remainder(
        &mut self,
        b: &mut Builder,
        x: &AffineExpr,
        period: &AffineExpr,
        otherwise: &AffineExpr,
    ) -> Option<Index> {
        let below = |times: i64| period.clone() * times - 1 - x.clone();
        let mut form = Index::Sum(otherwise.clone());
        for times in [2, 1] {
            let piece = Index::Sum(x.clone() - period.clone() * (times - 1));
            form = self.choice_by_sign(b, &below(times), piece, form)?;
        }
        self.choice_by_sign(b, x, form, Index::Sum(otherwise.clone()))
    }

    /// `yes` where `sum` is not negative, and `no` elsewhere.
    fn choice_by_sign(
        &mut self,
        b: &mut Builder,
        sum: &AffineExpr,
        yes: Index,
        no: Index,
    ) -> Option<Index> {
        if self.is_nonnegative(b, sum) {
            return Some(yes);
        }
        Some(Index::choice(self.sign_mask(b, sum)?, yes, no))
    }

    /// `x` where it stands to `y` as `order` says, and `y` elsewhere.
    fn extreme(&mut self, b: &mut Builder, x: Index, order: CmpIPredicate, y: Index) -> Index {
        Index::choice(self.compare(b, &x, order, &y), x, y)
    }

    /// Whether `scalar`, read as a signed number, is provably not negative.
    pub(super) fn is_natural(&self, ir: &Ir, scalar: Value) -> bool {
        let is_proven = |value| bounds::is_nonnegative(ir, &bounds::sum(ir, value));
        match self.indices.get(&scalar) {
            _ if ir.ty(scalar).is_index() && is_proven(scalar) => true,
            Some(form) => form.pieces().iter().all(|piece| self.is_nonnegative(ir, piece)),
            None => self.wide(scalar).dims.is_empty() && is_proven(self.wide(scalar).value),
        }
    }

    fn fits(&self, ir: &Ir, form: &Index, bits: u32) -> bool {
        // Value bounds give up on larger constants.
        let limit = 1i64 << (bits.min(40) - 1);
        let fits = |piece: &&AffineExpr| match bits {
            64 => self.wild_symbols(ir, piece).is_empty(),
            _ => [(*piece).clone() + limit, -(*piece).clone() + (limit - 1)]
                .iter()
                .all(|room| self.is_nonnegative(ir, room)),
        };
        form.pieces().iter().all(fits)
    }
}
