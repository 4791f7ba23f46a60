//! Cells.

use rustc_hash::FxHashMap;

use super::entries::{Entries, Entry};
use super::text::Text;
use super::word::Word;
use crate::code::Symbol;

/// A shallow value in memory.
#[derive(Clone, Debug)]
pub(crate) enum Shallow {
    Scalar(Word),
    String(Text),
    List(Vec<Word>),
    Dict(Box<Entries>),
}

/// The shallow value behind a word.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Seen<'s> {
    Scalar(Word),
    String(&'s Text),
    List(&'s [Word]),
    Dict(&'s Entries),
}

/// Up to this many dependents, a scan beats hashing.
const SCANNED: usize = 12;

#[derive(Debug)]
pub(crate) struct Cell {
    pub shallow: Shallow,
    pub dependents: Vec<(Symbol, Word)>,
    /// Each dependent's position, once there are too many to scan.
    pub(super) index: Option<Box<FxHashMap<Symbol, u32>>>,
    /// The holes at any depth below, so that intactness is known without a walk.
    pub holes: isize,
}

impl Cell {
    /// With an allowance for the allocator's headers.
    pub(super) const BYTES: u64 = size_of::<Cell>() as u64 + 24;
    pub(super) const ELEMENT_BYTES: u64 = size_of::<Word>() as u64;
    /// With an allowance for the index.
    pub(super) const DEPENDENT_BYTES: u64 = size_of::<(Symbol, Word)>() as u64 + 8;

    pub(super) fn empty() -> Cell {
        Cell { shallow: Shallow::Scalar(Word::Unit), dependents: Vec::new(), index: None, holes: 0 }
    }

    /// What this cell alone counts against the memory limit.
    #[inline]
    pub(super) fn bytes(&self) -> u64 {
        let shallow = match &self.shallow {
            Shallow::Scalar(_) => 0,
            Shallow::String(text) => text.len() as u64,
            Shallow::List(elements) => elements.len() as u64 * Cell::ELEMENT_BYTES,
            Shallow::Dict(entries) => size_of::<Entries>() as u64 + entries.len() as u64 * Entry::BYTES,
        };
        Cell::BYTES + shallow + self.dependents.len() as u64 * Cell::DEPENDENT_BYTES
    }

    /// Whether it is a small record of scalars, which is copied and freed with no work list.
    #[inline(always)]
    pub(super) fn is_flat_record(&self) -> bool {
        matches!(self.shallow, Shallow::Scalar(Word::Unit))
            && self.index.is_none()
            && self.dependents.iter().all(|(_, word)| word.is_scalar())
    }

    #[inline(always)]
    pub(super) fn position(&self, name: Symbol) -> Option<usize> {
        match &self.index {
            None => self.dependents.iter().position(|&(each, _)| each == name),
            Some(index) => index.get(&name).map(|&position| position as usize),
        }
    }

    /// Adds a dependent that the cell doesn't have yet.
    #[inline]
    pub(super) fn add(&mut self, name: Symbol, word: Word) {
        self.dependents.push((name, word));
        if self.dependents.len() > SCANNED {
            self.extend_index();
        }
    }

    /// Gives dependents with distinct names to a cell that has none.
    #[inline(always)]
    pub(super) fn fill(&mut self, dependents: impl ExactSizeIterator<Item = (Symbol, Word)>) {
        let count = dependents.len();
        if self.dependents.capacity() < count {
            self.dependents.reserve_exact(count);
        }
        self.dependents.extend(dependents);
        if count > SCANNED {
            self.extend_index();
        }
    }

    fn extend_index(&mut self) {
        let index = self.index.get_or_insert_default();
        let indexed = index.len();
        index.extend(self.dependents[indexed..].iter().map(|&(name, _)| name).zip(indexed as u32..));
    }

    /// Empties the cell, keeping a small buffer for its next use.
    #[inline]
    pub(super) fn clear(&mut self) {
        if !matches!(self.shallow, Shallow::Scalar(Word::Unit)) {
            self.shallow = Shallow::Scalar(Word::Unit);
        }
        self.holes = 0;
        self.dependents.clear();
        if self.index.is_some() {
            *self = Cell::empty();
        }
    }

    /// Visits the elements or the keys and values, then the dependents.
    #[inline(always)]
    pub fn for_each_part(&self, mut visit: impl FnMut(Word)) {
        match &self.shallow {
            Shallow::List(elements) => elements.iter().for_each(|&element| visit(element)),
            Shallow::Dict(entries) => entries.iter().flat_map(|entry| [entry.key, entry.value]).for_each(&mut visit),
            _ => {}
        }
        self.dependents.iter().for_each(|&(_, word)| visit(word));
    }
}
