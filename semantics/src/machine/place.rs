//! Reading, copying, moving and writing places.

use super::Machine;
use crate::code::{Place, Register};
use crate::profile::CopyKind;
use crate::store::{Ledger, Word};
use crate::trap::Attempt;

impl<L: Ledger> Machine<'_, L> {
    #[inline(always)]
    pub(super) fn read(&self, place: Place) -> Attempt<Word> {
        let path = if place.path.count == 0 { &[] } else { self.code.symbols_of(place.path) };
        self.store.read(self.get(place.root), path)
    }

    pub(super) fn snapshot(&mut self, to: Register, from: Place) -> Attempt {
        let (word, _) = self.store.duplicate(self.read(from)?)?;
        self.set(to, word);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn copy(&mut self, to: Register, from: Place) -> Attempt {
        let word = self.counted_copy(self.read(from)?)?;
        self.set(to, word);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn counted_copy(&mut self, original: Word) -> Attempt<Word> {
        let (word, cells) = self.store.duplicate(original)?;
        self.stats.copies += 1;
        self.stats.cells_copied += cells;
        self.store.ledger.copied(|| self.code.origins[self.address].span, CopyKind::Bid, cells);
        Ok(word)
    }

    #[inline(always)]
    pub(super) fn hand_over(&mut self, to: Register, from: Place) -> Attempt {
        self.read(from)?;
        let word = self.replace(from, Word::Hole(self.address))?;
        self.stats.moves += 1;
        self.set(to, word);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn write(&mut self, to: Place, word: Word) -> Attempt {
        let old = self.replace(to, word)?;
        self.store.release(old);
        Ok(())
    }

    #[inline(always)]
    fn replace(&mut self, place: Place, word: Word) -> Attempt<Word> {
        if place.path.count == 0 {
            let old = self.swap(place.root, word);
            self.store.recount(old, word);
            return Ok(old);
        }
        let root = &mut self.registers[self.base + place.root as usize];
        self.store.replace(root, self.code.symbols_of(place.path), word)
    }
}
