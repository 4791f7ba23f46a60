//! Following field names from a root, and updating the hole counts along the path.

use super::{Cell, Identity, Ledger, Shallow, Store, Word};
use crate::code::Symbol;
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Store<L> {
    #[inline(always)]
    pub fn holes(&self, word: Word) -> isize {
        match word {
            Word::Hole(_) => 1,
            Word::Cell(identity) | Word::View(identity) => self.pool[identity].holes,
            _ => 0,
        }
    }

    /// The cell `parent` and the position of its dependent `name`.
    #[inline(always)]
    fn locate(&self, parent: Word, name: Symbol) -> Attempt<(Identity, usize)> {
        if let Some(identity) = parent.identity()
            && let Some(position) = self.pool[identity].position(name)
        {
            return Ok((identity, position));
        }
        match parent {
            Word::Hole(made_by) => Trap::Hole { made_by, operand: None }.raise(),
            _ => Trap::MissingField(name).raise(),
        }
    }

    #[inline(always)]
    pub fn dependent(&self, parent: Word, name: Symbol) -> Option<Word> {
        let cell = &self.pool[parent.identity()?];
        Some(cell.dependents[cell.position(name)?].1)
    }

    #[inline(always)]
    fn follow(&self, mut word: Word, path: &[Symbol]) -> Attempt<Word> {
        for &name in path {
            let (identity, position) = self.locate(word, name)?;
            word = self.pool[identity].dependents[position].1;
        }
        Ok(word)
    }

    /// The word at `path`, which must be intact.
    #[inline(always)]
    pub fn read(&self, root: Word, path: &[Symbol]) -> Attempt<Word> {
        let word = self.follow(root, path)?;
        self.require_intact(word, None)?;
        Ok(word)
    }

    #[inline(always)]
    pub fn require_intact(&self, word: Word, operand: Option<usize>) -> Attempt {
        if self.holes(word) == 0 { Ok(()) } else { Trap::Hole { made_by: self.first_hole(word), operand }.raise() }
    }

    #[cold]
    fn first_hole(&self, mut word: Word) -> usize {
        while let Some(identity) = word.identity() {
            let mut dependents = self.pool[identity].dependents.iter().map(|&(_, dependent)| dependent);
            word = dependents.find(|&dependent| self.holes(dependent) > 0).unwrap_or(Word::UNASSIGNED);
        }
        if let Word::Hole(made_by) = word { made_by } else { usize::MAX }
    }

    /// Adds `change` to the count of every cell strictly above the end of `path`.
    #[inline]
    pub fn count_holes_above(&mut self, mut word: Word, path: &[Symbol], change: isize) -> Attempt {
        for &name in path {
            let (identity, position) = self.locate(word, name)?;
            let cell = &mut self.pool[identity];
            cell.holes += change;
            word = cell.dependents[position].1;
        }
        Ok(())
    }

    /// Puts `new` at a path that isn't empty, adding its last field if need be, and gives what was there.
    #[inline]
    pub fn replace(&mut self, root: &mut Word, path: &[Symbol], new: Word) -> Attempt<Word> {
        let (&name, above) = path.split_last().expect("the machine itself writes whole variables");
        let parent = match self.follow(*root, above)? {
            Word::Cell(identity) | Word::View(identity) => identity,
            Word::Hole(made_by) => return Trap::Hole { made_by, operand: None }.raise(),
            scalar => self.promote(root, above, scalar)?,
        };
        let (old, holes_before) = match self.pool[parent].position(name) {
            Some(position) => {
                let old = std::mem::replace(&mut self.pool[parent].dependents[position].1, new);
                (old, self.holes(old))
            }
            None => {
                self.charge(Cell::DEPENDENT_BYTES)?;
                self.pool[parent].add(name, new);
                (Word::UNASSIGNED, 0)
            }
        };
        self.recount(old, new);
        let change = self.holes(new) - holes_before;
        if change != 0 {
            self.count_holes_above(*root, path, change)?;
        }
        Ok(old)
    }

    /// Gives the scalar at `path` an identity, so that it can have dependents.
    #[cold]
    fn promote(&mut self, root: &mut Word, path: &[Symbol], scalar: Word) -> Attempt<Identity> {
        self.lose(1);
        let identity = self.allocate(Shallow::Scalar(scalar))?;
        match path.split_last() {
            None => *root = Word::Cell(identity),
            Some((&name, above)) => {
                let (parent, position) = self.locate(self.follow(*root, above)?, name)?;
                self.pool[parent].dependents[position].1 = Word::Cell(identity);
            }
        }
        Ok(identity)
    }
}
