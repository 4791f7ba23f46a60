//! Where an element, an entry's value or a dependent lies.

use super::{Cell, Identity, Ledger, Shallow, Store, Word};
use crate::code::Symbol;
use crate::trap::Attempt;

/// A cell and a position in it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Element(Identity, usize),
    Value(Identity, usize),
    Dependent(Identity, usize),
}

impl<L: Ledger> Store<L> {
    #[inline]
    pub fn field(&self, owner: Word, name: Symbol) -> Option<Part> {
        let identity = owner.identity()?;
        Some(Part::Dependent(identity, self.pool[identity].position(name)?))
    }

    #[inline(always)]
    pub fn part(&self, part: Part) -> Word {
        match part {
            Part::Element(list, index) => self.elements(list)[index],
            Part::Value(dict, position) => self.entries(dict).value(position),
            Part::Dependent(owner, position) => self.pool[owner].dependents[position].1,
        }
    }

    /// Gives what was there. Holes aren't counted, so one is only left in what is about to be freed or filled.
    #[inline(always)]
    pub fn swap_part(&mut self, part: Part, new: Word) -> Word {
        let word = match part {
            Part::Element(list, index) => &mut self.elements_mut(list)[index],
            Part::Value(dict, position) => self.entries_mut(dict).value_mut(position),
            Part::Dependent(owner, position) => &mut self.pool[owner].dependents[position].1,
        };
        let old = std::mem::replace(word, new);
        self.recount(old, new);
        old
    }

    /// Gives the value at `owner` a dependent that it doesn't have yet.
    pub fn add_field(&mut self, owner: Part, name: Symbol, word: Word) -> Attempt {
        self.charge(Cell::DEPENDENT_BYTES)?;
        let identity = match self.part(owner) {
            Word::Cell(identity) => identity,
            scalar => {
                self.swap_part(owner, Word::UNASSIGNED);
                let identity = self.allocate(Shallow::Scalar(scalar))?;
                self.swap_part(owner, Word::Cell(identity));
                identity
            }
        };
        self.pool[identity].add(name, word);
        self.gain(u64::from(word.is_scalar()));
        Ok(())
    }

    /// Frees a word that a cell no longer holds.
    pub(super) fn discard_part(&mut self, word: Word) {
        self.lose(u64::from(word.is_scalar()));
        self.release(word);
    }
}
