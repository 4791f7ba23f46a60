//! Lists. Their elements are always intact, since no name reaches into one.

use std::ops::Range;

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

    pub fn empty_list(&mut self) -> Attempt<Identity> {
        self.allocate(Shallow::List(Vec::new()))
    }

    pub fn new_range(&mut self, start: i64, end: i64) -> Attempt<Word> {
        let count = end.max(start).abs_diff(start);
        self.charge(count.saturating_mul(Cell::ELEMENT_BYTES))?;
        let mut elements = Vec::new();
        elements.try_reserve_exact(count as usize).or_else(|_| Trap::Memory.raise())?;
        elements.extend((start..end).map(Word::Integer));
        let identity = self.allocate(Shallow::List(elements))?;
        self.gain(count);
        Ok(Word::Cell(identity))
    }

    #[inline(always)]
    pub(super) fn elements(&self, list: Identity) -> &[Word] {
        match &self.pool[list].shallow {
            Shallow::List(elements) => elements,
            _ => unreachable!("the machine checks the kind first"),
        }
    }

    #[inline(always)]
    pub(super) fn elements_mut(&mut self, list: Identity) -> &mut Vec<Word> {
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

    pub fn remove_element(&mut self, list: Identity, index: usize) {
        let element = self.elements_mut(list).remove(index);
        self.bytes_left += Cell::ELEMENT_BYTES;
        self.discard_part(element);
    }

    /// A list of duplicates of the elements at these valid `indices`.
    pub fn slice(&mut self, list: Identity, indices: Range<usize>) -> Attempt<Word> {
        let slice = self.empty_list()?;
        self.elements_mut(slice).reserve_exact(indices.len());
        for index in indices {
            let (element, _) = self.duplicate(self.elements(list)[index])?;
            self.append(slice, element)?;
        }
        Ok(Word::Cell(slice))
    }
}
