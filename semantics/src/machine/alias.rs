//! Aliases and asks.
//!
//! An alias is a view in a register, so reading through it is an ordinary read. Beside it is a loan that names its
//! owner's place. A step that changes that place overwrites the view with a hole, before anything can read it.
//!
//! Only the current frame's loans can break: a waiting frame changes nothing, and a call ends the aliases of its callee.

use sysm_base::Span;
use sysm_calculus::resolved::Ask;

use super::Machine;
use super::loans::{Aliases, Lender, Loan, Severing};
use crate::code::{Op, Place, Register, Symbol, Target, Window};
use crate::profile::CopyKind;
use crate::store::{Ledger, Word};
use crate::trap::{Attempt, Trap};

/// Leads from a list to any of its elements. No name has this field.
const ELEMENT: Symbol = Symbol::MAX;

impl<'r, L: Ledger> Machine<'r, L> {
    /// What must happen before `op`. Gives the variable that it will assign, with the instruction to blame.
    #[inline]
    pub(super) fn prepare_aliases(&mut self, op: &Op) -> Attempt<Option<(Register, usize)>> {
        match *op {
            Op::Move { from, .. } => self.require_owner(from.root, "moved from")?,
            Op::Write { to, .. } | Op::Null { to } if to.path.count > 0 => self.require_owner(to.root, "changed")?,
            Op::Update { target, .. } => {
                self.require_owner(self.code.targets[target as usize].place.root, "changed")?
            }
            Op::Call { callee, arguments, .. } => {
                self.require_owner(callee.root, "called")?;
                self.read(callee)?;
                self.sever(callee);
                self.require_arguments(arguments)?;
            }
            Op::CallFunction { arguments, .. } => self.require_arguments(arguments)?,
            Op::Return { .. } => {
                self.end_frame_aliases();
                return Ok(self.callers.last().map(|caller| (caller.result, caller.call as usize)));
            }
            _ => {}
        }
        Ok(op.result().map(|to| (to, self.address)))
    }

    /// What must happen after `op`, given what [`Self::prepare_aliases`] gave.
    #[inline]
    pub(super) fn settle_aliases(&mut self, op: &Op, result: Option<(Register, usize)>) -> Attempt {
        match *op {
            Op::Move { to, from } => {
                // `to` holds its new value by now, so its old loan ends first, or severing would overwrite that value.
                self.end_loan(to);
                self.sever(from);
            }
            Op::Write { to, .. } | Op::Null { to } => {
                if to.path.count == 0 {
                    self.end_loan(to.root);
                }
                self.sever(to);
            }
            Op::Update { target, .. } => self.sever(self.code.targets[target as usize].place),
            Op::Discard { from } => self.end_loan(from),
            Op::Call { .. } | Op::CallFunction { .. } => self.honour_asks()?,
            _ => {}
        }
        if let Some((to, change)) = result {
            self.assigned(to, change);
        }
        Ok(())
    }

    pub(super) fn alias(&mut self, to: Register, from: Place) -> Attempt {
        let word = self.read(from)?;
        let lender = self.lender_of(from.root, self.code.symbols_of(from.path));
        self.lend(to, word, lender, self.code.origins[self.address].span)
    }

    /// [`Self::next_element`], where the list may be an alias.
    pub(super) fn next_element_or_alias(&mut self, to: Register, list: Register) -> Attempt<bool> {
        self.require_unsevered(list)?;
        let Some(made_at) = self.loan(list).map(|loan| loan.made_at) else {
            let found = self.next_element(to, list)?;
            if found {
                self.assigned(to, self.address);
            }
            return Ok(found);
        };
        let (_, elements) = self.loop_list(list)?;
        let Word::Integer(position) = self.get(list + 1) else { return Ok(false) };
        let Some(&element) = elements.get(position as usize) else { return Ok(false) };
        self.swap(list + 1, Word::Integer(position + 1));
        self.lend(to, element, self.lender_of(list, &[ELEMENT]), made_at)?;
        Ok(true)
    }

    /// Whether this index into the whole stack holds an alias.
    pub(super) fn is_alias(&self, holder: usize) -> bool {
        self.aliases.loans.binary_search_by_key(&holder, |loan| loan.holder).is_ok()
    }

    /// Whether `place` is neither in an alias nor seen by one.
    pub(super) fn is_unshared(&self, place: Place) -> bool {
        self.is_unseen(place, |_| true)
    }

    /// The same for the place of an update, but only for the aliases that it may use. It severs the others unread.
    pub(super) fn is_unseen_by_update(&self, target: u32) -> bool {
        let Target { place, ref named, .. } = self.code.targets[target as usize];
        self.is_unseen(place, |holder| holder >= self.variables || named.contains(&holder))
    }

    fn is_unseen(&self, place: Place, counts: impl Fn(Register) -> bool) -> bool {
        let (holder, fields) = (self.base + place.root as usize, self.code.symbols_of(place.path));
        let mut loans = self.aliases.loans.iter().rev().take_while(|loan| loan.holder >= self.base);
        !loans.any(|loan| {
            loan.holder == holder
                || (loan.lender.overlaps(place.root, fields) && counts((loan.holder - self.base) as Register))
        })
    }

    /// Why a hole was made, if it was an alias.
    pub(super) fn severing(&self, made_by: usize) -> Option<Severing<'r>> {
        self.aliases.severings.get(made_by.checked_sub(self.code.ops.len())?).copied()
    }

    /// Where the loan of `register` is, or would go. It looks only at the current frame.
    #[inline]
    fn find_loan(&self, register: Register) -> Result<usize, usize> {
        let (loans, holder) = (&self.aliases.loans, self.base + register as usize);
        match loans.iter().rposition(|loan| loan.holder <= holder) {
            Some(index) if loans[index].holder == holder => Ok(index),
            below => Err(below.map_or(0, |index| index + 1)),
        }
    }

    fn loan(&self, register: Register) -> Option<&Loan> {
        self.find_loan(register).ok().map(|index| &self.aliases.loans[index])
    }

    fn end_loan(&mut self, register: Register) {
        if let Ok(index) = self.find_loan(register) {
            self.aliases.loans.remove(index);
        }
    }

    fn record_loan(&mut self, register: Register, lender: Lender, made_at: Span) -> Attempt {
        let loans = &mut self.aliases.loans;
        if loans.len() == loans.capacity() {
            let more = loans.len() / 4 + 4;
            self.store.charge((more * (size_of::<Loan>() + self.code.longest_path * size_of::<Symbol>())) as u64)?;
            loans.reserve_exact(more);
        }
        let loan = Loan { holder: self.base + register as usize, lender, made_at };
        match self.find_loan(register) {
            Ok(index) => self.aliases.loans[index] = loan,
            Err(index) => self.aliases.loans.insert(index, loan),
        }
        Ok(())
    }

    fn lender_of(&self, root: Register, fields: &[Symbol]) -> Lender {
        let (root, above) = match self.loan(root).map(|loan| &loan.lender) {
            Some(Lender::Caller) => return Lender::Caller,
            Some(Lender::Local { root, path }) => (*root, &path[..]),
            Some(Lender::Forwarded) | None => (root, &[][..]),
        };
        Lender::Local { root, path: above.iter().chain(fields).copied().take(self.code.longest_path).collect() }
    }

    fn lend(&mut self, to: Register, word: Word, lender: Lender, made_at: Span) -> Attempt {
        self.set(to, word.view());
        self.record_loan(to, lender, made_at)?;
        // This comes last, since `y = ref y.a` may overwrite its own owner.
        self.sever_variable(to, self.address);
        Ok(())
    }

    #[inline]
    fn assigned(&mut self, register: Register, change: usize) {
        if register < self.variables && self.aliases.loans.last().is_some_and(|loan| loan.holder >= self.base) {
            self.end_loan(register);
            self.sever_variable(register, change);
        }
    }

    fn sever_variable(&mut self, variable: Register, change: usize) {
        self.sever_overlaps(variable, &[], change, self.routine().names.get(variable as usize).copied());
    }

    fn sever(&mut self, place: Place) {
        self.sever_overlaps(place.root, self.code.symbols_of(place.path), self.address, None);
    }

    fn sever_overlaps(&mut self, changed: Register, fields: &[Symbol], change: usize, assigned: Option<&'r str>) {
        for index in (0..self.aliases.loans.len()).rev() {
            let loan = &self.aliases.loans[index];
            let Some(register) = loan.holder.checked_sub(self.base) else { break };
            if loan.lender.overlaps(changed, fields) {
                let severing = Severing { alias: loan.made_at, change, assigned };
                let Aliases { loans, severings, numbers, .. } = &mut self.aliases;
                loans.remove(index);
                let number = *numbers.entry(severing).or_insert_with(|| {
                    severings.push(severing);
                    severings.len() - 1
                });
                self.set(register as Register, Word::Hole(self.code.ops.len() + number));
            }
        }
    }

    /// Refuses a change through an alias, except that a `fwd` parameter first gets its own copy.
    fn require_owner(&mut self, register: Register, verb: &'static str) -> Attempt {
        match self.loan(register) {
            None => Ok(()),
            Some(Loan { lender: Lender::Forwarded, .. }) => {
                self.copy_alias(register, self.code.origins[self.address].span, CopyKind::FirstChange)
            }
            Some(loan) => Trap::ReadOnly { alias: loan.made_at, verb }.raise(),
        }
    }

    fn copy_alias(&mut self, register: Register, site: Span, kind: CopyKind) -> Attempt {
        let (word, cells) = self.store.duplicate(self.get(register))?;
        self.stats.copies += 1;
        self.stats.cells_copied += cells;
        self.store.ledger.copied(|| site, kind, cells);
        self.set(register, word);
        self.end_loan(register);
        Ok(())
    }

    fn require_unsevered(&self, temporary: Register) -> Attempt {
        if let Word::Hole(made_by) = self.get(temporary) { Trap::Severed(made_by).raise() } else { Ok(()) }
    }

    fn require_arguments(&self, arguments: Window) -> Attempt {
        (arguments.first..arguments.first + arguments.count).try_for_each(|argument| self.require_unsevered(argument))
    }

    /// Binds the parameters of the frame that was just pushed.
    fn honour_asks(&mut self) -> Attempt {
        let Some(caller) = self.callers.last() else { return Ok(()) };
        for (register, parameter) in (0..).zip(&self.code.routines[caller.callee as usize].parameters) {
            match (parameter.ask, self.loan(register).map(|loan| loan.made_at)) {
                (Ask::Ref, _) => {
                    if let word @ Word::Cell(_) = self.get(register) {
                        self.aliases.slots.push((self.base, word));
                        self.swap(register, word.view());
                    }
                    self.record_loan(register, Lender::Caller, parameter.span)?;
                }
                (Ask::Fwd, Some(_)) => self.record_loan(register, Lender::Forwarded, parameter.span)?,
                (_, Some(argument)) => self.copy_alias(register, argument, CopyKind::OwningParameter)?,
                (_, None) => {}
            }
        }
        Ok(())
    }

    fn end_frame_aliases(&mut self) {
        while self.aliases.loans.pop_if(|loan| loan.holder >= self.base).is_some() {}
        while let Some((_, word)) = self.aliases.slots.pop_if(|(base, _)| *base == self.base) {
            self.store.release(word);
        }
    }
}
