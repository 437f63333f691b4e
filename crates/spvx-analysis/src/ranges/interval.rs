//! Ranges of numbers, and arithmetic on them.

/// The numbers from `low` to `high`. The ends may be infinite, and are whole for a range of integers. Doubles hold
/// every integer that matters exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const BOOLEAN: Self = Self { low: 0.0, high: 1.0 };

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub const fn exactly(number: f64) -> Self {
        Self::new(number, number)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn single(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, other: Self) -> bool {
        other.is_empty() || (self.low <= other.low && other.high <= self.high)
    }

    pub fn may_be_negative(self) -> bool {
        self.low < 0.0
    }

    /// The greatest absolute value.
    pub fn magnitude(self) -> f64 {
        (-self.low).max(self.high).max(0.0)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn within(self, other: Self) -> Self {
        let common = Self::new(self.low.max(other.low), self.high.min(other.high));
        if common.is_empty() { Self::EMPTY } else { common }
    }

    /// This range, with each end that `other` passes moved to infinity. The low end stops at zero if that is enough,
    /// since unsigned operations need to know that a value is not negative.
    pub fn widened_to(self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        Self::new(
            match other.low {
                low if low >= self.low => self.low,
                0.0.. => 0.0,
                _ => f64::NEG_INFINITY,
            },
            if other.high > self.high { f64::INFINITY } else { self.high },
        )
    }

    pub fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    pub fn plus(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        Self::new(self.low + other.low, self.high + other.high)
    }

    /// The range of an `operation` that is monotonic in each operand. Where two ends give NaN, as zero times infinity
    /// does, zero stands in.
    pub fn combine(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let corners = [self.low, self.high].into_iter().flat_map(|left| [(left, other.low), (left, other.high)]);
        let results = corners.map(|(left, right)| operation(left, right));
        results.map(|result| Self::exactly(if result.is_nan() { 0.0 } else { result })).fold(Self::EMPTY, Self::hull)
    }

    pub fn times(self, other: Self) -> Self {
        self.combine(other, |left, right| left * right)
    }

    pub fn least(self, other: Self) -> Self {
        self.combine(other, f64::min)
    }

    pub fn greatest(self, other: Self) -> Self {
        self.combine(other, f64::max)
    }

    pub fn absolute(self) -> Self {
        Self::new(self.low.max(-self.high).max(0.0), self.magnitude())
    }

    /// The range of `function` over this one. `function` must never decrease.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::new(function(self.low), function(self.high))
    }
}
