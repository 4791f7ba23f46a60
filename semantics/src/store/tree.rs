//! Duplicating and freeing whole values, with a work list in place of recursion.

use super::{Cell, Identity, Ledger, Shallow, Store, Word};
use crate::trap::Attempt;

impl<L: Ledger> Store<L> {
    /// A duplicate of an intact value, and how many cells it has.
    #[inline(always)]
    pub fn duplicate(&mut self, word: Word) -> Attempt<(Word, u64)> {
        let (root, cells) = match word.identity() {
            None => return Ok((word, 1)),
            Some(identity) if self.pool[identity].is_flat_record() => self.duplicate_flat_record(identity)?,
            Some(identity) => self.duplicate_tree(identity)?,
        };
        Ok((Word::Cell(root), cells))
    }

    #[inline(always)]
    fn duplicate_flat_record(&mut self, original: Identity) -> Attempt<(Identity, u64)> {
        let dependents = self.pool[original].dependents.len() as u64;
        self.charge(Cell::BYTES + dependents * Cell::DEPENDENT_BYTES)?;
        let identity = self.vacant();
        let [cell, original] = self.pool.get_disjoint_mut([identity, original]).expect("a vacant cell is not in use");
        cell.fill(original.dependents.iter().copied());
        self.gain(1 + dependents);
        Ok((identity, 1 + dependents))
    }

    #[inline(never)]
    fn duplicate_tree(&mut self, original: Identity) -> Attempt<(Identity, u64)> {
        let root = self.duplicate_cell(original)?;
        let mut cells = 1;
        let mut next = Some(root);
        // A new cell starts out pointing at the original's parts.
        while let Some(identity) = next {
            if let Shallow::List(elements) = &mut self.pool[identity].shallow {
                let mut elements = std::mem::take(elements);
                cells += elements.len();
                elements.iter_mut().try_for_each(|element| self.detach(element))?;
                self.pool[identity].shallow = Shallow::List(elements);
            } else if let Shallow::Dict(entries) = &mut self.pool[identity].shallow {
                let mut entries = std::mem::take(&mut **entries);
                cells += 2 * entries.len();
                entries.words_mut().try_for_each(|word| self.detach(word))?;
                *self.entries_mut(identity) = entries;
            }
            let mut dependents = std::mem::take(&mut self.pool[identity].dependents);
            cells += dependents.len();
            dependents.iter_mut().try_for_each(|(_, dependent)| self.detach(dependent))?;
            self.pool[identity].dependents = dependents;
            next = self.pending.pop();
        }
        self.gain(cells as u64);
        Ok((root, cells as u64))
    }

    #[inline(always)]
    fn detach(&mut self, part: &mut Word) -> Attempt {
        if let Word::Cell(identity) = part {
            *identity = self.duplicate_cell(*identity)?;
            self.pending.push(*identity);
        }
        Ok(())
    }

    #[inline]
    fn duplicate_cell(&mut self, original: Identity) -> Attempt<Identity> {
        self.charge(self.pool[original].bytes())?;
        let identity = self.vacant();
        let [cell, original] = self.pool.get_disjoint_mut([identity, original]).expect("a vacant cell is not in use");
        // A vacant cell has unit and no index, as most originals do.
        if !matches!(original.shallow, Shallow::Scalar(Word::Unit)) {
            cell.shallow = original.shallow.clone();
        }
        if original.index.is_some() {
            cell.index.clone_from(&original.index);
        }
        cell.dependents.reserve_exact(original.dependents.len());
        cell.dependents.extend_from_slice(&original.dependents);
        Ok(identity)
    }

    /// Frees whatever `word` owns.
    #[inline(always)]
    pub fn release(&mut self, word: Word) {
        if let Word::Cell(identity) = word {
            self.release_cell(identity);
        }
    }

    #[inline(never)]
    fn release_cell(&mut self, identity: Identity) {
        let cell = &mut self.pool[identity];
        if !cell.is_flat_record() {
            return self.release_tree(identity);
        }
        let dependents = cell.dependents.len() as u64;
        self.bytes_left += Cell::BYTES + dependents * Cell::DEPENDENT_BYTES;
        self.ledger.died(identity, cell);
        cell.dependents.clear();
        self.free.push(identity);
        self.lose(1 + dependents);
    }

    #[inline(never)]
    fn release_tree(&mut self, root: Identity) {
        let mut cells = 0;
        let mut next = Some(root);
        while let Some(identity) = next {
            let cell = &mut self.pool[identity];
            cells += 1;
            cell.for_each_part(|part| match part {
                Word::Cell(below) => self.pending.push(below),
                other => cells += u64::from(other.is_scalar()),
            });
            self.bytes_left += cell.bytes();
            self.ledger.died(identity, cell);
            cell.clear();
            self.free.push(identity);
            next = self.pending.pop();
        }
        self.lose(cells);
    }
}
