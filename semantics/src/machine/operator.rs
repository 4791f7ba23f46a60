//! Operators and conditions. Plain integers and Booleans take a short path.

use std::cmp::Ordering;

use sysm_calculus::resolved::{BinaryOp, UnaryOp};

use super::Machine;
use crate::code::{Operand, Register};
use crate::store::{Difference, Ledger, Seen, Word};
use crate::trap::{Attempt, Trap};

/// `None` on overflow or division by zero.
#[inline(always)]
pub(super) fn on_integers(operator: BinaryOp, left: i64, right: i64) -> Option<Word> {
    match operator {
        BinaryOp::Add => left.checked_add(right).map(Word::Integer),
        BinaryOp::Subtract => left.checked_sub(right).map(Word::Integer),
        BinaryOp::Multiply => left.checked_mul(right).map(Word::Integer),
        BinaryOp::Divide => left.checked_div(right).map(Word::Integer),
        // The smallest integer modulo -1 is 0, which fits although the quotient doesn't.
        BinaryOp::Remainder => (right != 0).then(|| Word::Integer(left.wrapping_rem(right))),
        comparison => Some(Word::boolean(holds(comparison, left, right))),
    }
}

#[inline(always)]
pub(super) fn holds(comparison: BinaryOp, left: i64, right: i64) -> bool {
    accepts(comparison, left.cmp(&right))
}

/// Looks the answer up rather than branching on the operator.
#[inline(always)]
fn accepts(comparison: BinaryOp, order: Ordering) -> bool {
    // One bit each for greater, equal and less.
    let accepted: u8 = match comparison {
        BinaryOp::Less => 0b001,
        BinaryOp::Equal => 0b010,
        BinaryOp::LessEqual => 0b011,
        BinaryOp::Greater => 0b100,
        BinaryOp::NotEqual => 0b101,
        BinaryOp::GreaterEqual => 0b110,
        _ => 0,
    };
    accepted >> (order as i8 + 1) & 1 == 1
}

/// `None` unless the operator takes reals and the result is finite.
#[inline(always)]
pub(super) fn on_reals(operator: BinaryOp, left: u64, right: u64) -> Option<Word> {
    let (left, right) = (f64::from_bits(left), f64::from_bits(right));
    match operator {
        BinaryOp::Add => Word::real(left + right),
        BinaryOp::Subtract => Word::real(left - right),
        BinaryOp::Multiply => Word::real(left * right),
        BinaryOp::Divide => Word::real(left / right),
        BinaryOp::Remainder => None,
        comparison => Some(Word::boolean(accepts(comparison, left.total_cmp(&right)))),
    }
}

#[cold]
fn no_result(operator: BinaryOp, left: Word, right: Word) -> Attempt<Word> {
    let is_zero = matches!(right, Word::Integer(0) | Word::Real(0));
    let cause = if is_zero { "is a division by zero" } else { "overflows 64 bits" };
    Trap::Error(format!("{left} {} {right} {cause}", operator.spelling())).raise()
}

fn mixes_numbers(left: Seen, right: Seen) -> bool {
    let (Seen::Scalar(left), Seen::Scalar(right)) = (left, right) else { return false };
    matches!((left, right), (Word::Integer(_), Word::Real(_)) | (Word::Real(_), Word::Integer(_)))
}

fn is_equatable(left: Seen, right: Seen) -> bool {
    let is_function = |seen| matches!(seen, Seen::Scalar(Word::Function(_)));
    !is_function(left) && !is_function(right) && !mixes_numbers(left, right)
}

impl<L: Ledger> Machine<'_, L> {
    #[inline(always)]
    pub(super) fn binary(&mut self, operator: BinaryOp, to: Register, left: Operand, right: Operand) -> Attempt {
        if let (Word::Integer(left), Word::Integer(right)) = (self.peek(left), self.peek(right))
            && let Some(word) = on_integers(operator, left, right)
        {
            self.set(to, word);
            return Ok(());
        }
        let word = self.on_any_kinds(operator, Some(to), left, right)?;
        self.set(to, word);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn compare(&mut self, operator: BinaryOp, left: Operand, right: Operand) -> Attempt<bool> {
        match (self.peek(left), self.peek(right)) {
            (Word::Integer(left), Word::Integer(right)) => Ok(holds(operator, left, right)),
            _ => Ok(self.on_any_kinds(operator, None, left, right)? == Word::True),
        }
    }

    #[inline(never)]
    fn on_any_kinds(
        &mut self,
        operator: BinaryOp,
        to: Option<Register>,
        left: Operand,
        right: Operand,
    ) -> Attempt<Word> {
        use BinaryOp::*;
        let words = (self.operand(left, 0)?, self.operand(right, 1)?);
        let result = match (operator, self.store.seen(words.0), self.store.seen(words.1)) {
            (_, Seen::Scalar(one @ Word::Integer(left)), Seen::Scalar(other @ Word::Integer(right))) => {
                on_integers(operator, left, right).map_or_else(|| no_result(operator, one, other), Ok)?
            }
            (_, Seen::Scalar(one @ Word::Real(left)), Seen::Scalar(other @ Word::Real(right)))
                if operator != Remainder =>
            {
                on_reals(operator, left, right).map_or_else(|| no_result(operator, one, other), Ok)?
            }
            (Add, Seen::String(_), Seen::String(_)) => self.join(to, left, words.1)?,
            (Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual, Seen::String(left), Seen::String(right)) => {
                Word::boolean(accepts(operator, left.order(right)))
            }
            (Equal | NotEqual, left, right) if is_equatable(left, right) => {
                Word::boolean(self.store.equal(words.0, words.1) == (operator == Equal))
            }
            (Less | LessEqual | Greater | GreaterEqual, ..) => {
                Word::boolean(accepts(operator, self.order(operator, words.0, words.1)?))
            }
            _ => return self.wrong_operands(operator, words.0, words.1),
        };
        self.finish_with(left);
        self.finish_with(right);
        Ok(result)
    }

    /// Recurses at most once, since two lists never differ first in a pair of lists.
    fn order(&self, operator: BinaryOp, left: Word, right: Word) -> Attempt<Ordering> {
        match (self.store.seen(left), self.store.seen(right)) {
            (Seen::Scalar(Word::Integer(left)), Seen::Scalar(Word::Integer(right))) => Ok(left.cmp(&right)),
            (Seen::Scalar(Word::Real(left)), Seen::Scalar(Word::Real(right))) => {
                Ok(f64::from_bits(left).total_cmp(&f64::from_bits(right)))
            }
            (Seen::String(left), Seen::String(right)) => Ok(left.order(right)),
            (Seen::List(left), Seen::List(right)) => match self.store.first_difference(left, right) {
                Difference::Elements(left, right) => self.order(operator, left, right),
                Difference::Lengths(left, right) => Ok(left.cmp(&right)),
            },
            _ => self.wrong_operands(operator, left, right),
        }
    }

    #[cold]
    fn wrong_operands<T>(&self, operator: BinaryOp, left: Word, right: Word) -> Attempt<T> {
        use BinaryOp::*;
        let wanted = match operator {
            Add => "needs two integers, two reals or two strings, not",
            Subtract | Multiply | Divide => "needs two integers or two reals, not",
            Remainder => "needs two integers, not",
            Equal | NotEqual => "can't compare",
            _ => "needs two integers, two reals, two strings or two lists, not",
        };
        let message = format!("`{}` {wanted} {} and {}", operator.spelling(), self.kind_of(left), self.kind_of(right));
        match (self.store.seen(left), self.store.seen(right)) {
            (left, right) if mixes_numbers(left, right) => {
                Trap::Advised(message, "convert one of them with `real(…)` or `int(…)`")
            }
            (Seen::String(_), Seen::Scalar(Word::Integer(_) | Word::Real(_)))
            | (Seen::Scalar(Word::Integer(_) | Word::Real(_)), Seen::String(_)) => {
                Trap::Advised(message, "convert one of them with `text(…)`, `int(…)` or `real(…)`")
            }
            (Seen::List(_), Seen::List(_)) if operator == Add => Trap::Advised(message, "join lists with `concat`"),
            _ => Trap::Error(message),
        }
        .raise()
    }

    /// Joins two strings. A left one that is about to be freed or overwritten is extended in place, so that chains of `+` and
    /// loops of `s += t` are linear.
    fn join(&mut self, to: Option<Register>, left: Operand, right: Word) -> Attempt<Word> {
        let head = self.peek(left);
        let joined = match (left, head) {
            (Operand::Register(register), Word::Cell(identity))
                if (register >= self.variables || Some(register) == to)
                    && right.identity() != Some(identity)
                    && self.store.cell(identity).dependents.is_empty() =>
            {
                self.take(register)
            }
            (_, Word::View(identity)) if right.identity() != Some(identity) && self.is_overwritten(identity, to) => {
                self.store.take_string(identity)?
            }
            _ => {
                let fresh = self.store.new_string("")?;
                self.extend(fresh, head)?;
                fresh
            }
        };
        self.extend(joined, right)?;
        Ok(joined)
    }

    fn extend(&mut self, string: Word, tail: Word) -> Attempt {
        string.identity().zip(tail.identity()).map_or(Ok(()), |(string, tail)| self.store.extend_string(string, tail))
    }

    pub(super) fn unary(&mut self, operator: UnaryOp, to: Register, value: Operand) -> Attempt {
        let word = match operator {
            UnaryOp::Not => Word::boolean(!self.boolean(value, "`!` needs a Boolean")?),
            UnaryOp::Negate if let Seen::Scalar(Word::Real(bits)) = self.store.seen(self.operand(value, 0)?) => {
                self.finish_with(value);
                Word::Real((0.0 - f64::from_bits(bits)).to_bits())
            }
            UnaryOp::Negate => {
                let integer = self.integer(value, 0, "`-` needs a number")?;
                let Some(negated) = integer.checked_neg() else {
                    return Trap::Error(format!("-({integer}) overflows 64 bits")).raise();
                };
                Word::Integer(negated)
            }
        };
        self.set(to, word);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn test(&mut self, value: Operand) -> Attempt<bool> {
        match self.peek(value) {
            Word::True => Ok(true),
            Word::False => Ok(false),
            _ => self.boolean(value, "a condition must be a Boolean"),
        }
    }

    fn boolean(&mut self, value: Operand, need: &str) -> Attempt<bool> {
        let word = self.operand(value, 0)?;
        let Seen::Scalar(scalar @ (Word::True | Word::False)) = self.store.seen(word) else {
            return self.wrong_kind(need, word);
        };
        self.finish_with(value);
        Ok(scalar == Word::True)
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, value: Operand, position: usize, need: &str) -> Attempt<i64> {
        if let Word::Integer(integer) = self.peek(value) {
            return Ok(integer);
        }
        let integer = self.as_integer(self.operand(value, position)?, need)?;
        self.finish_with(value);
        Ok(integer)
    }

    #[inline(always)]
    pub(super) fn as_integer(&self, word: Word, need: &str) -> Attempt<i64> {
        match self.store.seen(word) {
            Seen::Scalar(Word::Integer(integer)) => Ok(integer),
            _ => self.wrong_kind(need, word),
        }
    }
}
