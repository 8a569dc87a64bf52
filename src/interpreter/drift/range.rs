//! The values that a float may have.

/// All numbers from `low` to `high`. A range of zeros alone tells the two apart.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
    /// It holds NaN too.
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const ZEROS: Self = Self { low: -0.0, high: 0.0 };

    pub fn point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub fn is_point(self) -> bool {
        self.low.to_bits() == self.high.to_bits()
    }

    pub fn is_zero(self) -> bool {
        self.low == 0.0 && self.high == 0.0
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn is_any(self) -> bool {
        self.low == f64::NEG_INFINITY && self.high == f64::INFINITY
    }

    /// Whether it is one whole number.
    pub fn is_whole(self) -> bool {
        self.low == self.high && self.low.fract() == 0.0
    }

    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn contains(self, value: f64) -> bool {
        match self.is_zero() {
            true => [self.low, self.high].map(f64::to_bits).contains(&value.to_bits()),
            false => self.is_any() || (self.low..=self.high).contains(&value),
        }
    }

    /// The least range that also holds `value`.
    pub fn with(self, value: f64) -> Self {
        let low = std::cmp::min_by(self.low, value, f64::total_cmp);
        Self { low, high: std::cmp::max_by(self.high, value, f64::total_cmp) }
    }

    pub fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    /// With each end moved out by `share` of itself, and then by `margin`.
    pub fn widened(self, share: f64, margin: f64) -> Self {
        if share == 0.0 && margin == 0.0 {
            return self;
        }
        let by = |end: f64| end.abs() * share + margin;
        Self { low: self.low - by(self.low), high: self.high + by(self.high) }
    }
}
