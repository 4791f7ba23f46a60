//! Selecting and updating the parts of a value.

use super::Machine;
use crate::code::{Key, Op, Operand, Register, Symbol, Target};
use crate::store::{Identity, Ledger, Part, Seen, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    /// An element of a list that isn't about to be freed takes a short path.
    pub(super) fn at(&mut self, to: Register, list: Operand, index: Operand, owned: bool) -> Attempt {
        let owner = self.operand(list, 0)?;
        if let (Seen::List(elements), Word::Integer(index)) = (self.store.seen(owner), self.peek(index))
            && let Some(&element) = elements.get(index as usize)
            && !self.is_fleeting(list)
        {
            let word = if owned { self.store.duplicate(element)?.0 } else { element.view() };
            self.set(to, word);
            return Ok(());
        }
        self.at_any_kind(to, list, index, owned)
    }

    #[inline(never)]
    fn at_any_kind(&mut self, to: Register, list: Operand, index: Operand, owned: bool) -> Attempt {
        let (owner, key) = (self.operand(list, 0)?, self.operand(index, 1)?);
        let word = if let Seen::String(text) = self.store.seen(owner) {
            let index = self.position(key, "string", text.characters())?;
            self.store.adopt_string(text.between(index, index + 1).into())?
        } else {
            self.selected(list, self.indexed(owner, key)?, owned)?
        };
        self.finish_with(list);
        self.finish_with(index);
        self.set(to, word);
        Ok(())
    }

    pub(super) fn field(&mut self, to: Register, from: Operand, name: Symbol, owned: bool) -> Attempt {
        let Some(part) = self.store.field(self.operand(from, 0)?, name) else {
            return Trap::MissingField(name).raise();
        };
        let word = self.selected(from, part, owned)?;
        self.finish_with(from);
        self.set(to, word);
        Ok(())
    }

    /// A duplicate of `part` if it must be `owned`. Otherwise a view, or the part itself if `from` is about to be freed.
    #[inline(always)]
    pub(super) fn selected(&mut self, from: Operand, part: Part, owned: bool) -> Attempt<Word> {
        let word = self.store.part(part);
        Ok(match word {
            Word::Cell(_) if owned => self.store.duplicate(word)?.0,
            Word::Cell(_) if self.is_fleeting(from) => self.store.swap_part(part, Word::UNASSIGNED),
            _ => word.view(),
        })
    }

    /// Whether the operand is a cell that this step frees.
    #[inline(always)]
    fn is_fleeting(&self, operand: Operand) -> bool {
        matches!(operand, Operand::Register(it) if it >= self.variables && matches!(self.get(it), Word::Cell(_)))
    }

    /// The element of a list, or the value of a dict's entry.
    #[inline(always)]
    pub(super) fn indexed(&self, owner: Word, key: Word) -> Attempt<Part> {
        match (owner.identity(), self.store.seen(owner)) {
            (Some(list), Seen::List(elements)) => Ok(Part::Element(list, self.position(key, "list", elements.len())?)),
            (Some(dict), Seen::Dict(_)) => match self.store.find_key(dict, key) {
                Ok(position) => Ok(Part::Value(dict, position)),
                Err(_) => self.missing_key(key),
            },
            (_, Seen::String(_)) => {
                let help = "make a new string with `slice` and `+`";
                Trap::Advised("a string can't be changed by index".into(), help).raise()
            }
            _ => self.wrong_kind("indexing needs a list, a string or a dict", owner),
        }
    }

    #[cold]
    fn missing_key<T>(&self, key: Word) -> Attempt<T> {
        let help = "test for a key with `has(d, key)`, or give a default with `get(d, key, default)`";
        Trap::Advised(format!("the dict has no key {}", self.excerpt(key)), help).raise()
    }

    /// `index`, if it is within a list or string of this `length`.
    #[inline(always)]
    pub(super) fn position(&self, index: Word, kind: &str, length: usize) -> Attempt<usize> {
        let index = self.as_integer(index, "an index must be an integer")?;
        match usize::try_from(index) {
            Ok(index) if index < length => Ok(index),
            _ => Trap::Error(format!("index {index} is outside a {kind} of length {length}")).raise(),
        }
    }

    /// Replaces an element of a list, or replaces or adds an entry of a dict.
    #[inline(always)]
    pub(super) fn put_at(&mut self, owner: Word, key: Word, word: Word) -> Attempt {
        if let (Some(dict), Seen::Dict(_)) = (owner.identity(), self.store.seen(owner)) {
            return self.store.put_entry(dict, key, word);
        }
        self.overwrite(self.indexed(owner, key)?, word);
        Ok(())
    }

    #[inline(always)]
    fn overwrite(&mut self, part: Part, word: Word) {
        let old = self.store.swap_part(part, word);
        self.store.release(old);
    }

    /// Follows `keys` from `owner`. Gives the value there, and where it lies unless that is `owner` itself.
    #[inline(always)]
    fn follow(&self, owner: Word, keys: &[Key]) -> Attempt<(Word, Option<Part>)> {
        keys.iter().try_fold((owner, None), |(owner, _), &key| {
            let part = match key {
                Key::Index(index) => self.indexed(owner, self.peek(index))?,
                Key::Field(name) => {
                    self.store.field(owner, name).map_or_else(|| Trap::MissingField(name).raise(), Ok)?
                }
            };
            Ok((self.store.part(part), Some(part)))
        })
    }

    pub(super) fn update(&mut self, target: u32, from: Register) -> Attempt {
        let Target { place, ref keys, .. } = self.code.targets[target as usize];
        let (&last, above) = keys.split_last().expect("a target has an index");
        let (owner, holder) = self.follow(self.read(place)?, above)?;
        let word = self.take(from);
        match last {
            Key::Index(index) => self.put_at(owner, self.peek(index), word)?,
            Key::Field(name) => match self.store.field(owner, name) {
                Some(part) => self.overwrite(part, word),
                None => self.store.add_field(holder.expect("a target's first key is an index"), name, word)?,
            },
        }
        for &key in keys {
            if let Key::Index(index) = key {
                self.finish_with(index);
            }
        }
        Ok(())
    }

    /// Where `cell` lies, if the update of `target` will overwrite it and no alias can see it until then.
    fn doomed(&self, target: u32, cell: Identity) -> Option<Part> {
        let Target { place, ref keys, .. } = self.code.targets[target as usize];
        let (word, part) = self.follow(self.read(place).ok()?, keys).ok()?;
        part.filter(|_| word == Word::Cell(cell) && self.is_unseen_by_update(target))
    }

    /// A selection whose part the update of `target` is about to overwrite, so that it needs no duplicate.
    #[inline(never)]
    pub(super) fn take_out(&mut self, to: Register, from: Operand, key: Key, target: u32) -> Attempt {
        let owner = self.operand(from, 0)?;
        if let Key::Index(index) = key {
            self.operand(index, 1)?;
        }
        match (self.follow(owner, &[key]), key) {
            (Ok((Word::Cell(_), Some(part))), _) if self.is_unseen_by_update(target) => {
                // The owner and the index are views or constants, so there is nothing to free.
                let word = self.store.swap_part(part, Word::UNASSIGNED);
                self.set(to, word);
                Ok(())
            }
            (_, Key::Index(index)) => self.at(to, from, index, true),
            (_, Key::Field(name)) => self.field(to, from, name, true),
        }
    }

    pub(super) fn claim(&mut self, value: Register, target: u32) -> Attempt {
        if let Word::View(cell) = self.get(value) {
            let word = match self.doomed(target, cell) {
                Some(part) => self.store.swap_part(part, Word::UNASSIGNED),
                None => self.store.duplicate(Word::View(cell))?.0,
            };
            self.set(value, word);
        }
        Ok(())
    }

    /// Whether this step, whose result goes `to` there, or the very next overwrites `cell` before anything can see it.
    pub(super) fn is_overwritten(&self, cell: Identity, to: Option<Register>) -> bool {
        match self.code.ops[self.address + 1] {
            _ if to.is_some_and(|to| self.get(to) == Word::Cell(cell)) => true,
            Op::Write { to, .. } => self.read(to).is_ok_and(|word| word == Word::Cell(cell)) && self.is_unshared(to),
            Op::Update { target, .. } => self.doomed(target, cell).is_some(),
            _ => false,
        }
    }
}
