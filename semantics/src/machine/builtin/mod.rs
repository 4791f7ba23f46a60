//! The built-in functions that have no instruction of their own.

mod collection;
mod file;
mod number;
mod service;
mod string;

use std::ops::ControlFlow;

use sysm_calculus::resolved::Builtin;

use super::Machine;
use crate::code::{Operand, Register};
use crate::store::{Ledger, Word};
use crate::trap::Attempt;

impl<L: Ledger> Machine<'_, L> {
    #[inline(never)]
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        to: Register,
        operands: &[Operand; 3],
        owned: bool,
        observe: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Attempt {
        use Builtin::*;
        let [first, second, third] = *operands;
        let (a, b, c) = (self.operand(first, 0)?, self.operand(second, 1)?, self.operand(third, 2)?);
        let word = match builtin {
            Range => {
                let need = "`range` needs an integer";
                self.store.new_range(self.as_integer(a, need)?, self.as_integer(b, need)?)?
            }
            Pop => self.pop(first)?,
            Remove => self.remove(first, b)?,
            Slice => self.slice(a, b, c)?,
            Find => self.find(a, b)?,
            Dict => self.store.new_dict()?,
            Has => Word::boolean(self.store.find_key(self.as_dict(a, "`has` needs a dict")?, b).is_ok()),
            Get => self.get_or(first, b, third, owned)?,
            Entries => self.entries(first)?,
            Split => self.split(a, b)?,
            Ord => self.ord(a)?,
            Chr => self.chr(a)?,
            Text => self.text(a)?,
            Int => self.int(a)?,
            Real => self.real(a)?,
            Floor => self.of_reals(builtin, [a], |[x]| x.floor())?,
            Ceil => self.of_reals(builtin, [a], |[x]| x.ceil())?,
            Round => self.of_reals(builtin, [a], |[x]| x.round())?,
            Sqrt => self.of_reals(builtin, [a], |[x]| x.sqrt())?,
            Exp => self.of_reals(builtin, [a], |[x]| x.exp())?,
            Log => self.of_reals(builtin, [a], |[x]| x.ln())?,
            Sin => self.of_reals(builtin, [a], |[x]| x.sin())?,
            Cos => self.of_reals(builtin, [a], |[x]| x.cos())?,
            Tan => self.of_reals(builtin, [a], |[x]| x.tan())?,
            Atan => self.of_reals(builtin, [a], |[x]| x.atan())?,
            Pow => self.of_reals(builtin, [a, b], |[x, y]| x.powf(y))?,
            ReadLines => self.read_lines(a)?,
            ReadTable => self.read_table(a, b)?,
            Service(service) => self.service(service, *operands, observe)?,
            Len | At | Append | Concat | Put => unreachable!("`{}` has an instruction of its own", builtin.name()),
        };
        operands.iter().for_each(|&operand| self.finish_with(operand));
        self.set(to, word);
        Ok(())
    }
}
