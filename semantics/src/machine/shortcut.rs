//! A short cut through the commonest steps: those that only compute with scalars, and can't fail.
//!
//! They change nothing but registers, so the frame and the counts stay in the processor's own. Any other step is left
//! untouched for the main loop, which alone says what a step means.

use super::Machine;
use super::operator::{holds, on_integers};
use crate::code::{Op, Operand};
use crate::store::{Ledger, Word};

impl<L: Ledger> Machine<'_, L> {
    /// Takes up to `budget` such steps from `next` on. Gives the address after them, and what is left of the budget.
    #[inline(always)]
    pub(super) fn take_scalar_steps<const ALIASES: bool>(&mut self, mut next: usize, mut budget: u64) -> (usize, u64) {
        let (ops, variables) = (&self.code.ops[..], self.variables);
        let frame = &mut self.registers[self.base..];
        // A variable that gets its first scalar, or loses a cell, changes the store's counts.
        let is_free =
            |register: u32, old: Word| old.is_scalar() || (register >= variables && !matches!(old, Word::Cell(_)));
        while budget > 0 && !(ALIASES && self.code.meets_aliases[next]) {
            match ops[next] {
                Op::Integer { to, value } if is_free(to, frame[to as usize]) => {
                    frame[to as usize] = Word::Integer(value)
                }
                Op::Read { to, from } if from.path.count == 1 && is_free(to, frame[to as usize]) => {
                    let name = self.code.fields[from.path.start as usize];
                    let Some(Word::Integer(value)) = self.store.dependent(frame[from.root as usize], name) else {
                        break;
                    };
                    frame[to as usize] = Word::Integer(value);
                }
                Op::Binary { operator, to, left, right } => {
                    let (Some(left), Some(right)) = (integer(frame, left), integer(frame, right)) else { break };
                    let Some(word) = on_integers(operator, left, right) else { break };
                    if !is_free(to, frame[to as usize]) {
                        break;
                    }
                    frame[to as usize] = word;
                }
                Op::Compare { operator, left, right, when, target } => {
                    let (Some(left), Some(right)) = (integer(frame, left), integer(frame, right)) else { break };
                    if holds(operator, left, right) == when {
                        (next, budget) = (target as usize, budget - 1);
                        continue;
                    }
                }
                Op::Jump { target } => {
                    (next, budget) = (target as usize, budget - 1);
                    continue;
                }
                _ => break,
            }
            (next, budget) = (next + 1, budget - 1);
        }
        (next, budget)
    }
}

#[inline(always)]
fn integer(frame: &[Word], operand: Operand) -> Option<i64> {
    match operand {
        Operand::Integer(value) => Some(value.into()),
        Operand::Register(register) => match frame[register as usize] {
            Word::Integer(value) => Some(value),
            _ => None,
        },
    }
}
