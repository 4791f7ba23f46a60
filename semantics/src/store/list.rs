//! Lists. Their elements are always intact, since no name reaches into one.

use super::{Cell, Identity, Ledger, Shallow, Store, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Store<L> {
    /// Takes the words out of `elements`.
    pub fn new_list(&mut self, elements: &mut [Word]) -> Attempt<Word> {
        self.charge(elements.len() as u64 * Cell::ELEMENT_BYTES)?;
        let identity = self.allocate(Shallow::List(elements.to_vec()))?;
        self.gain(elements.iter().filter(|element| element.is_scalar()).count() as u64);
        elements.fill(Word::UNASSIGNED);
        Ok(Word::Cell(identity))
    }

    pub fn new_range(&mut self, end: i64) -> Attempt<Word> {
        let count = end.max(0) as u64;
        self.charge(count.saturating_mul(Cell::ELEMENT_BYTES))?;
        let mut elements = Vec::new();
        elements.try_reserve_exact(count as usize).or_else(|_| Trap::Memory.raise())?;
        elements.extend((0..end).map(Word::Integer));
        let identity = self.allocate(Shallow::List(elements))?;
        self.gain(count);
        Ok(Word::Cell(identity))
    }

    #[inline(always)]
    fn elements_mut(&mut self, list: Identity) -> &mut Vec<Word> {
        match &mut self.pool[list].shallow {
            Shallow::List(elements) => elements,
            _ => unreachable!("the machine checks the kind first"),
        }
    }

    #[inline]
    pub fn append(&mut self, list: Identity, element: Word) -> Attempt {
        self.charge(Cell::ELEMENT_BYTES)?;
        self.gain(u64::from(element.is_scalar()));
        self.elements_mut(list).push(element);
        Ok(())
    }

    /// Hands the elements of `tail` to `list`, and frees the rest of `tail`.
    pub fn concat(&mut self, list: Identity, tail: Identity) {
        let tail_elements = std::mem::take(self.elements_mut(tail));
        match self.elements_mut(list) {
            elements if elements.is_empty() => *elements = tail_elements,
            elements => elements.extend(tail_elements),
        }
        self.release(Word::Cell(tail));
    }

    /// Swaps `element` in at a valid index.
    #[inline(always)]
    pub fn replace_element(&mut self, list: Identity, index: usize, element: Word) -> Word {
        let old = std::mem::replace(&mut self.elements_mut(list)[index], element);
        self.recount(old, element);
        old
    }
}
