//! Sums and products whose terms may be combined in any order.

use super::{Precision, Range};

/// Up to this relative error the bound of a sum is the worst case. Beyond, it is the likely one.
const WORST_CASE_UP_TO: f64 = 1.0 / 4096.0;
/// Times the root of the number of terms: about 17 standard deviations of their rounding errors.
const LIKELY: f64 = 4.0;

/// The terms so far, of a sum or a product that further terms may still be mixed into.
#[derive(Clone, Copy)]
pub struct Chain {
    /// The result with no rounding but that of `f64`.
    pub wide: Range,
    /// The two partial results furthest apart that any order can reach: for a sum, the magnitudes
    /// of its finite positive and negative terms; for a product, of the factors above and below 1.
    extremes: [f64; 2],
    /// How many terms can cause a rounding.
    count: u32,
    is_whole: bool,
    /// Whether a result of zero may have either sign.
    pub has_any_zero: bool,
}

impl Chain {
    pub fn term(range: Range) -> Self {
        Self {
            wide: range,
            extremes: [range.high, -range.low]
                .map(|it| if it.is_finite() { it.max(0.0) } else { 0.0 }),
            count: (!range.is_zero()).into(),
            is_whole: range.is_whole(),
            has_any_zero: range.is_zero() && !range.is_point(),
        }
    }

    pub fn factor(range: Range) -> Self {
        let size = if range.is_zero() || !range.is_finite() { 1.0 } else { range.magnitude() };
        Self { extremes: [size.max(1.0), size.min(1.0)], count: 1, ..Self::term(range) }
    }

    pub fn negated_sum(self) -> Self {
        Self { wide: self.wide.negated(), extremes: [self.extremes[1], self.extremes[0]], ..self }
    }

    fn joined(self, other: Self, wide: Range, combine: fn(f64, f64) -> f64) -> Self {
        Self {
            wide,
            extremes: [0, 1].map(|at| combine(self.extremes[at], other.extremes[at])),
            count: self.count.saturating_add(other.count),
            is_whole: self.is_whole && other.is_whole,
            has_any_zero: self.has_any_zero || other.has_any_zero,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        let (x, y) = (self.wide, other.wide);
        self.joined(other, Range { low: x.low + y.low, high: x.high + y.high }, |x, y| x + y)
    }

    pub fn times(self, other: Self) -> Self {
        let (x, y) = (self.wide, other.wide);
        let corners = [x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high];
        self.joined(other, corners.into_iter().fold(Range::EMPTY, Range::with), |x, y| x * y)
    }

    /// The sum of the magnitudes of a sum's terms.
    pub fn weight(self) -> f64 {
        self.extremes[0] + self.extremes[1]
    }

    /// What a sum comes to in any order. The terms of each sign have a relative error of their
    /// own, so a sum of positive terms stays positive however long it is.
    pub(super) fn sum(self, precision: Precision) -> Range {
        let ([positive, negative], count) = (self.extremes, f64::from(self.count));
        if self.count <= 1 || self.is_whole && positive.max(negative) <= precision.whole {
            return self.wide;
        }
        let likely = (LIKELY * count.sqrt() * precision.unit).max(WORST_CASE_UP_TO);
        let up = likely.min(count * precision.unit);
        let overflows = |terms: f64| terms * (1.0 + up) > precision.largest;
        // An infinite term settles the sum, unless the others can reach the opposite infinity.
        if self.wide.low.is_infinite() && self.wide.is_point() {
            let opposed = if self.wide.low > 0.0 { negative } else { positive };
            return if overflows(opposed) { Range::ANY } else { self.wide };
        }
        if overflows(positive.max(negative)) {
            return Range::ANY;
        }
        let down = up / (1.0 + up);
        Range {
            low: self.wide.low - positive * down - negative * up,
            high: self.wide.high + positive * up + negative * down,
        }
    }

    /// What a product comes to in any order.
    pub(super) fn product(self, precision: Precision) -> Range {
        let [most, least] = self.extremes;
        if self.count > 2 && (most > precision.largest || least < precision.least_normal) {
            return Range::ANY;
        }
        let has_infinity =
            self.wide.is_point() && !self.wide.is_finite() && most <= precision.largest;
        if has_infinity || self.wide.is_zero() || self.is_whole && most <= precision.whole {
            return self.wide;
        }
        let share = (f64::from(self.count - 1) * precision.unit).exp_m1();
        self.wide.widened(share, precision.underflow)
    }
}
