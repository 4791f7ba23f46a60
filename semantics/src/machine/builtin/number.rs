//! Conversions to numbers, and the functions of reals.

use sysm_calculus::resolved::Builtin;

use super::super::Machine;
use crate::store::{Ledger, Seen, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn int(&self, word: Word) -> Attempt<Word> {
        let integer = match self.store.seen(word) {
            Seen::Scalar(Word::Integer(integer)) => Some(integer),
            Seen::Scalar(Word::Real(bits)) => (f64::from_bits(bits) as i128).try_into().ok(),
            Seen::String(text) if is_digits(unsigned(text)) => text.parse().ok(),
            Seen::String(_) => return Trap::Error(format!("{} doesn't spell an integer", self.excerpt(word))).raise(),
            _ => return self.wrong_kind("`int` needs a number or a string", word),
        };
        integer.map_or_else(|| self.overflow("int", word), |integer| Ok(Word::Integer(integer)))
    }

    pub(super) fn real(&self, word: Word) -> Attempt<Word> {
        let real = match self.store.seen(word) {
            Seen::Scalar(Word::Integer(integer)) => Word::real(integer as f64),
            Seen::Scalar(real @ Word::Real(_)) => Some(real),
            Seen::String(text) if is_number(unsigned(text)) => text.parse().ok().and_then(Word::real),
            Seen::String(_) => return Trap::Error(format!("{} doesn't spell a number", self.excerpt(word))).raise(),
            _ => return self.wrong_kind("`real` needs a number or a string", word),
        };
        real.map_or_else(|| self.overflow("real", word), Ok)
    }

    fn overflow(&self, name: &str, word: Word) -> Attempt<Word> {
        Trap::Error(format!("{name}({}) overflows 64 bits", self.excerpt(word))).raise()
    }

    pub(super) fn of_reals<const N: usize>(
        &self,
        builtin: Builtin,
        words: [Word; N],
        function: impl FnOnce([f64; N]) -> f64,
    ) -> Attempt<Word> {
        let (name, mut reals) = (builtin.name(), [0.0; N]);
        for (real, word) in reals.iter_mut().zip(words) {
            *real = match self.store.seen(word) {
                Seen::Scalar(Word::Real(bits)) => f64::from_bits(bits),
                Seen::Scalar(Word::Integer(_)) => {
                    let message = format!("`{name}` needs a real, not an integer");
                    return Trap::Advised(message, "convert the integer with `real(…)`").raise();
                }
                _ => return self.wrong_kind(&format!("`{name}` needs a real"), word),
            };
        }
        let arguments = || words.map(|word| self.excerpt(word)).join(", ");
        Word::real(function(reals))
            .map_or_else(|| Trap::Error(format!("{name}({}) has no finite value", arguments())).raise(), Ok)
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix('-').unwrap_or(text)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it has the form of an integer or a real in a program.
fn is_number(text: &str) -> bool {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    [whole, fraction, exponent.strip_prefix(['+', '-']).unwrap_or(exponent)].into_iter().all(is_digits)
}
