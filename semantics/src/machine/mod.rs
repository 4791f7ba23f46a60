//! The machine's state. The files beside this one carry out its instructions.

mod alias;
mod builtin;
mod call;
mod fault;
mod input;
mod list;
mod loans;
mod narrate;
mod operator;
mod part;
mod place;
mod shortcut;
mod step;

pub use input::InputError;
use loans::Aliases;
pub(crate) use narrate::Narrator;
pub use narrate::Step;
use rustc_hash::FxHashMap;
pub(crate) use step::{Unwatched, run};
use sysm_tables::Writer;

use crate::code::{Address, Compiled, CompiledRoutine, Operand, Register, Symbol};
use crate::store::{Identity, Ledger, Store, Unrecorded, Word};
use crate::trap::Attempt;
use crate::{Options, Stats};

/// A frame that waits for a call to return.
#[derive(Clone, Copy)]
struct Caller {
    base: usize,
    variables: Register,
    call: Address,
    result: Register,
    /// The routine that it called.
    callee: u32,
}

pub(crate) struct Machine<'r, L = Unrecorded> {
    code: &'r Compiled<'r>,
    options: Options,
    store: Store<L>,
    /// The registers of all frames.
    registers: Vec<Word>,
    /// The frames below the current one.
    callers: Vec<Caller>,
    /// The current frame's first register.
    base: usize,
    /// How many of the current frame's registers are variables.
    variables: Register,
    /// The instruction being carried out.
    address: usize,
    /// Field names that the program doesn't spell, such as a file's. Their symbols follow the program's.
    later_names: Vec<Box<str>>,
    later_symbols: FxHashMap<Box<str>, Symbol>,
    aliases: Aliases<'r>,
    settings: &'r [Vec<String>],
    /// The list of the messages that are posted and not yet received.
    queue: Option<Identity>,
    tables: Writer,
    stats: Stats,
}

impl<'r, L: Ledger> Machine<'r, L> {
    #[inline(always)]
    fn get(&self, register: Register) -> Word {
        self.registers[self.base + register as usize]
    }

    #[inline(always)]
    fn swap(&mut self, register: Register, word: Word) -> Word {
        std::mem::replace(&mut self.registers[self.base + register as usize], word)
    }

    /// Takes the value out of a temporary.
    #[inline(always)]
    fn take(&mut self, temporary: Register) -> Word {
        self.swap(temporary, Word::UNASSIGNED)
    }

    #[inline(always)]
    fn set(&mut self, register: Register, word: Word) {
        let old = self.swap(register, word);
        if old.is_scalar() && word.is_scalar() {
            return;
        }
        self.store.release(old);
        if register < self.variables {
            self.store.recount(old, word);
        }
    }

    #[inline(always)]
    fn peek(&self, operand: Operand) -> Word {
        match operand {
            Operand::Register(register) => self.get(register),
            Operand::Integer(value) => Word::Integer(value.into()),
        }
    }

    /// The instruction's operand number `position`, which must be intact.
    #[inline(always)]
    fn operand(&self, operand: Operand, position: usize) -> Attempt<Word> {
        let word = self.peek(operand);
        self.store.require_intact(word, Some(position))?;
        Ok(word)
    }

    /// Frees an operand that was only a temporary.
    #[inline(always)]
    fn finish_with(&mut self, operand: Operand) {
        if let Operand::Register(register) = operand
            && register >= self.variables
        {
            let word = self.take(register);
            self.store.release(word);
        }
    }

    fn field_name(&self, symbol: Symbol) -> &str {
        let known = &self.code.field_names;
        known.get(symbol as usize).copied().unwrap_or_else(|| &self.later_names[symbol as usize - known.len()])
    }

    fn symbol(&mut self, name: &str) -> Symbol {
        self.code.symbols.get(name).copied().unwrap_or_else(|| {
            *self.later_symbols.entry(name.into()).or_insert_with(|| {
                self.later_names.push(name.into());
                (self.code.field_names.len() + self.later_names.len() - 1) as Symbol
            })
        })
    }

    fn routine(&self) -> &'r CompiledRoutine<'r> {
        &self.code.routines[self.callers.last().map_or(0, |caller| caller.callee as usize)]
    }

    /// The library isn't part of the program, and keeps its moves in the canonical variant.
    #[inline(always)]
    fn copies_for_moves(&self) -> bool {
        self.options.canonical && self.routine().library_name.is_none()
    }
}
