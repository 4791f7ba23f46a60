//! Sets of consecutive integers, and arithmetic on them.

use crate::ir::BinaryOp;

/// It is wider than an integer, so that a result can show that it overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

/// Where a bound that keeps moving is put next. A lower bound takes their complements, or 0.
const STOPS: [i64; 6] = [0, u8::MAX as i64, i16::MAX as i64, i32::MAX as i64, u32::MAX as i64, i64::MAX];

impl Interval {
    pub const EMPTY: Interval = Interval::new(i64::MAX, i64::MIN);
    pub const ALL: Interval = Interval::new(i64::MIN, i64::MAX);
    /// The lengths that a list or a string can have.
    pub const LENGTHS: Interval = Interval::new(0, i32::MAX as i64);

    pub const fn new(low: i64, high: i64) -> Self {
        Interval { low: low as i128, high: high as i128 }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_within(self, other: Interval) -> bool {
        self.join(other) == other
    }

    pub fn join(self, other: Interval) -> Self {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Interval) -> Self {
        let common = Interval { low: self.low.max(other.low), high: self.high.min(other.high) };
        if common.is_empty() { Interval::EMPTY } else { common }
    }

    /// Moves each bound that differs from that of `before` out to a stop.
    pub fn widen(self, before: Interval) -> Self {
        let stop = |bound: i128| STOPS.into_iter().map(i128::from).find(|&stop| stop >= bound).unwrap_or(bound);
        let low = match self.low {
            low if low == before.low => low,
            0.. => 0,
            low => !stop(!low),
        };
        Interval { low, high: if self.high == before.high { self.high } else { stop(self.high) } }
    }

    /// The results of an arithmetic operator, as if it couldn't overflow.
    pub fn apply(self, operator: BinaryOp, right: Interval) -> Self {
        let corners = |right: Interval, operation: fn(i128, i128) -> i128| {
            if self.is_empty() || right.is_empty() {
                return Interval::EMPTY;
            }
            let [a, b] = [self.low, self.high].map(|left| [operation(left, right.low), operation(left, right.high)]);
            Interval { low: a[0].min(a[1]).min(b[0]).min(b[1]), high: a[0].max(a[1]).max(b[0]).max(b[1]) }
        };
        match operator {
            BinaryOp::Add => corners(right, |left, right| left + right),
            BinaryOp::Subtract => corners(right, |left, right| left - right),
            BinaryOp::Multiply => corners(right, |left, right| left * right),
            BinaryOp::Divide => {
                let signs = [Interval::new(i64::MIN, -1), Interval::new(1, i64::MAX)];
                let [negative, positive] = signs.map(|sign| corners(right.meet(sign), |left, right| left / right));
                negative.join(positive)
            }
            BinaryOp::Remainder if self.is_empty() || right.is_empty() => Interval::EMPTY,
            BinaryOp::Remainder => {
                let largest = right.low.abs().max(right.high.abs()) - 1;
                Interval { low: self.low.min(0), high: self.high.max(0) }
                    .meet(Interval { low: -largest, high: largest })
            }
            _ => Interval::ALL,
        }
    }

    /// Its members for which comparing with some member of `right` can give `outcome`.
    pub fn such_that(self, operator: BinaryOp, right: Interval, outcome: bool) -> Self {
        use BinaryOp::*;
        let Interval { low, high } = Interval::ALL;
        self.meet(match (operator, outcome) {
            (Less, true) | (GreaterEqual, false) => Interval { low, high: right.high - 1 },
            (LessEqual, true) | (Greater, false) => Interval { low, high: right.high },
            (Greater, true) | (LessEqual, false) => Interval { low: right.low + 1, high },
            (GreaterEqual, true) | (Less, false) => Interval { low: right.low, high },
            (Equal, true) | (NotEqual, false) => right,
            (Equal, false) | (NotEqual, true) if [right.low, right.high] == [self.low; 2] => {
                Interval { low: self.low + 1, high }
            }
            _ => Interval::ALL,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use BinaryOp::*;

    const EDGES: [i64; 9] = [i64::MIN, -300, -2, -1, 0, 1, 2, 70_000, i64::MAX];

    /// Each interval between two edges, with each edge that it holds.
    fn members() -> impl Iterator<Item = (Interval, i128)> + Clone {
        let intervals = EDGES.into_iter().flat_map(|low| EDGES.map(|high| Interval::new(low, high)));
        intervals.flat_map(|interval| EDGES.map(|edge| (interval, edge.into()))).filter(|&(all, one)| holds(all, one))
    }

    fn holds(interval: Interval, value: i128) -> bool {
        (interval.low..=interval.high).contains(&value)
    }

    #[test]
    fn no_result_and_no_operand_is_left_out() {
        for ((left, a), (right, b)) in members().flat_map(|left| members().map(move |right| (left, right))) {
            let results = [
                (Add, Some(a + b)),
                (Subtract, Some(a - b)),
                (Multiply, Some(a * b)),
                (Divide, a.checked_div(b)),
                (Remainder, a.checked_rem(b)),
            ];
            for (operator, result) in results {
                assert!(result.is_none_or(|result| holds(left.apply(operator, right), result)), "{a} {operator:?} {b}");
            }
            let outcomes = [
                (Less, a < b),
                (LessEqual, a <= b),
                (Greater, a > b),
                (GreaterEqual, a >= b),
                (Equal, a == b),
                (NotEqual, a != b),
            ];
            for (operator, outcome) in outcomes {
                assert!(holds(left.such_that(operator, right, outcome), a), "{a} {operator:?} {b}");
            }
            assert!(left.join(right).is_within(left.join(right).widen(left)));
        }
    }
}
