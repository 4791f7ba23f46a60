//! The loop that takes the machine's steps.

use std::fmt::Write;
use std::ops::ControlFlow;

use super::Machine;
use super::input::{InputError, in_supply_order};
use crate::code::{Compiled, Key, Op, Operand};
use crate::store::{Bounded, Ledger, Store, Unrecorded, Word};
use crate::trap::{Attempt, Trap};
use crate::{Options, Outcome, Stats, Value};

/// Hooks that run before and after each step. The loop is compiled once per watcher, so an empty hook costs nothing.
pub(crate) trait Watcher<L = Unrecorded> {
    /// Whether the hooks must be called at every step.
    const SEES_EVERY_STEP: bool = true;

    fn before_step(&mut self, _machine: &Machine<L>) {}

    fn after_step(&mut self, _machine: &Machine<L>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

pub(crate) struct Unwatched;

impl<L> Watcher<L> for Unwatched {
    const SEES_EVERY_STEP: bool = false;
}

pub(crate) fn run<'r, L: Ledger>(
    code: &'r Compiled<'r>,
    settings: &'r [Vec<String>],
    inputs: &'r [(String, Value)],
    options: &Options,
    observe: &mut dyn FnMut(&str) -> ControlFlow<()>,
    watcher: &mut impl Watcher<L>,
    ledger: L,
) -> Result<(Outcome, L), InputError> {
    let inputs = in_supply_order(code, inputs)?;
    let mut machine = Machine {
        code,
        options: *options,
        store: Store::new(&code.literals, options.limits.memory, ledger),
        registers: vec![Word::UNASSIGNED; code.routines[0].registers as usize],
        callers: Vec::new(),
        base: 0,
        variables: code.routines[0].variables,
        address: 0,
        later_names: Vec::new(),
        later_symbols: Default::default(),
        aliases: Default::default(),
        settings,
        queue: None,
        tables: Default::default(),
        stats: Stats::default(),
    };
    let result = machine.supply(&inputs).and_then(|()| {
        if code.has_aliases && !options.canonical {
            machine.execute::<true, _>(observe, watcher)
        } else {
            machine.execute::<false, _>(observe, watcher)
        }
    });
    let fault = result.and(machine.flush_tables()).err().map(|trap| machine.fault(*trap));
    let stats = Stats { peak_cells: machine.store.peak_cells, ..machine.stats };
    Ok((Outcome { fault, stats }, machine.store.into_ledger()))
}

impl<'r, L: Ledger> Machine<'r, L> {
    /// The loop is compiled with and without `ALIASES`, so only programs that have them pay for them.
    fn execute<const ALIASES: bool, W: Watcher<L>>(
        &mut self,
        observe: &mut dyn FnMut(&str) -> ControlFlow<()>,
        watcher: &mut W,
    ) -> Attempt {
        let ops = &self.code.ops[..];
        let max_steps = self.options.limits.steps.unwrap_or(u64::MAX);
        // Counting in a local keeps a load from memory out of every step.
        let (mut next, mut budget) = (0, max_steps);
        loop {
            if !W::SEES_EVERY_STEP {
                (next, budget) = self.take_scalar_steps::<ALIASES>(next, budget);
            }
            self.address = next;
            let op = &ops[next];
            if budget == 0 || matches!(op, Op::Halt) {
                // Reaching the end is not a step.
                self.stats.steps = max_steps - budget;
                return if matches!(op, Op::Halt) { Ok(()) } else { Trap::Steps.raise() };
            }
            budget -= 1;
            self.stats.steps = max_steps - budget;
            next += 1;
            watcher.before_step(self);
            let meets_aliases = ALIASES && self.code.meets_aliases[self.address];
            let result = if meets_aliases { self.prepare_aliases(op)? } else { None };
            match *op {
                Op::Integer { to, value } => self.set(to, Word::Integer(value)),
                Op::Real { to, value } => self.set(to, Word::Real(value.to_bits())),
                Op::Boolean { to, value } => self.set(to, Word::boolean(value)),
                Op::Unit { to } => self.set(to, Word::Unit),
                Op::Function { to, routine } => self.set(to, Word::Function(routine as usize)),
                Op::String { to, literal, owned: false } => self.set(to, Word::View(literal as usize)),
                Op::String { to, literal, owned: true } => self.string(to, literal)?,
                Op::Read { to, from } => self.set(to, self.read(from)?.view()),
                Op::Snapshot { to, from } => self.snapshot(to, from)?,
                Op::Copy { to, from } => self.copy(to, from)?,
                Op::Move { to, from } if self.copies_for_moves() => self.copy(to, from)?,
                Op::Move { to, from } => self.hand_over(to, from)?,
                Op::Ref { to, from } if ALIASES => self.alias(to, from)?,
                Op::Ref { to, from } => self.copy(to, from)?,
                Op::Write { to, from } => {
                    let word = self.take(from);
                    self.write(to, word)?;
                }
                Op::Update { target, from } => self.update(target, from)?,
                Op::Claim { value, target } => self.claim(value, target)?,
                Op::Null { to } => self.write(to, Word::Hole(self.address))?,
                Op::Discard { from } => self.set(from, Word::UNASSIGNED),
                Op::Observe { value, name } => self.observe(value, name, observe)?,
                Op::Unary { operator, to, value } => self.unary(operator, to, value)?,
                Op::Binary { operator, to, left, right } => self.binary(operator, to, left, right)?,
                Op::List { to, elements } => self.list(to, elements)?,
                Op::Record { to, first, names, routine } => self.record(to, first, names, routine)?,
                Op::Len { to, value } => self.len(to, value)?,
                Op::At { to, list, index, overwritten_by: Some(target), .. } => {
                    self.take_out(to, list, Key::Index(index), target)?;
                }
                Op::Field { to, from, name, overwritten_by: Some(target), .. } => {
                    self.take_out(to, from, Key::Field(name), target)?;
                }
                Op::At { to, list, index, owned, .. } => self.at(to, list, index, owned)?,
                Op::Field { to, from, name, owned, .. } => self.field(to, from, name, owned)?,
                Op::Range { to, end } => self.range(to, end)?,
                Op::Append { to, list, element } => self.append(to, list, element)?,
                Op::Concat { to, list, tail } => self.concat(to, list, tail)?,
                Op::Put { to, list, index, element } => self.put(to, list, index, element)?,
                Op::Builtin { builtin, owned, to, ref operands } => {
                    self.builtin(builtin, to, operands, owned, observe)?
                }
                Op::Jump { target } => next = target as usize,
                Op::Test { value, when, target } => {
                    if self.test(value)? == when {
                        next = target as usize;
                    }
                }
                Op::Compare { operator, left, right, when, target } => {
                    if self.compare(operator, left, right)? == when {
                        next = target as usize;
                    }
                }
                Op::Next { to, list, target } => {
                    let found =
                        if ALIASES { self.next_element_or_alias(to, list) } else { self.next_element(to, list) };
                    if !found? {
                        next = target as usize;
                    }
                }
                Op::Call { to, callee, arguments } => next = self.call_place(to, callee, arguments)?,
                Op::CallFunction { to, routine, arguments } => {
                    next = self.call(to, routine as usize, Word::Unit, arguments)?;
                }
                Op::Return { from } => next = self.finish_call(from)?,
                Op::Halt => {}
            }
            if meets_aliases {
                self.settle_aliases(op, result)?;
            }
            if watcher.after_step(self).is_break() {
                return Trap::Stopped.raise();
            }
        }
    }

    #[inline(never)]
    fn observe(&mut self, value: Operand, name: u32, observe: &mut dyn FnMut(&str) -> ControlFlow<()>) -> Attempt {
        let word = self.operand(value, 0)?;
        let mut line = String::with_capacity(64);
        let mut out = Bounded { text: &mut line, limit: self.options.limits.memory.try_into().unwrap_or(usize::MAX) };
        write!(out, "{} = ", self.code.observed_names[name as usize])
            .and_then(|()| self.store.print(word, |symbol| self.field_name(symbol), &mut out))
            .or_else(|_| Trap::Memory.raise())?;
        self.finish_with(value);
        if observe(&line).is_break() { Trap::Stopped.raise() } else { Ok(()) }
    }
}
