//! Operators and conditions. Plain integers and Booleans take a short path.

use sysm_calculus::resolved::{BinaryOp, UnaryOp};

use super::Machine;
use crate::code::{Operand, Register};
use crate::store::{Ledger, Seen, Word};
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

/// Looks the answer up rather than branching on the operator.
#[inline(always)]
pub(super) fn holds(comparison: BinaryOp, left: i64, right: i64) -> bool {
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
    accepted >> (left.cmp(&right) as i8 + 1) & 1 == 1
}

fn is_comparable(seen: Seen) -> bool {
    matches!(seen, Seen::String(_) | Seen::Scalar(Word::Integer(_) | Word::True | Word::False))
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
        let words = (self.operand(left, 0)?, self.operand(right, 1)?);
        let is_equality = matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual);
        let sign = operator.spelling();
        let result = match (self.store.seen(words.0), self.store.seen(words.1)) {
            (Seen::Scalar(Word::Integer(left)), Seen::Scalar(Word::Integer(right))) => {
                match on_integers(operator, left, right) {
                    Some(word) => word,
                    None if right == 0 => return Trap::Error(format!("{left} {sign} 0 is a division by zero")).raise(),
                    None => return Trap::Error(format!("{left} {sign} {right} overflows 64 bits")).raise(),
                }
            }
            (Seen::String(_), Seen::String(_)) if operator == BinaryOp::Add => self.join(to, left, words.1)?,
            (left, right) if is_equality && is_comparable(left) && is_comparable(right) => {
                let equal = match (left, right) {
                    (Seen::String(left), Seen::String(right)) => left == right,
                    (Seen::Scalar(left), Seen::Scalar(right)) => left == right,
                    _ => false,
                };
                Word::boolean(equal == (operator == BinaryOp::Equal))
            }
            _ => {
                let wanted = match operator {
                    BinaryOp::Add => "two integers or two strings",
                    _ if is_equality => "integers, Booleans or strings",
                    _ => "integers",
                };
                let (left, right) = (self.kind_of(words.0), self.kind_of(words.1));
                return Trap::Error(format!("`{sign}` needs {wanted}, not {left} and {right}")).raise();
            }
        };
        self.finish_with(left);
        self.finish_with(right);
        Ok(result)
    }

    /// Joins two strings. A left one that is about to be freed is extended in place, so that chains of `+` and
    /// loops of `s = s + t` are linear.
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
            UnaryOp::Negate => {
                let integer = self.integer(value, 0, "`-` needs an integer")?;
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
        let word = self.operand(value, position)?;
        let Seen::Scalar(Word::Integer(integer)) = self.store.seen(word) else { return self.wrong_kind(need, word) };
        self.finish_with(value);
        Ok(integer)
    }
}
