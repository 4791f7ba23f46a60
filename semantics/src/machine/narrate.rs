//! Describing each step and the store after it, for a reader who follows the rules by hand.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use sysm_base::Span;

use super::Machine;
use super::step::Watcher;
use crate::code::{Op, Operand, Place};
use crate::store::{Identity, Seen, Word, abridged};
use crate::value::write_quoted;

// A description stays short however large the store grows.
const FRAMES_SHOWN: usize = 8;
const CELLS_SHOWN: usize = 32;
const PARTS_SHOWN: usize = 32;

/// One small step, and the store after it.
///
/// `#3` is an identity and `@3` its location in memory. A scalar without dependents is shown where it is held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// Its position in the run, from 1.
    pub number: u64,
    /// The rule that fired, such as `move`.
    pub rule: &'static str,
    /// The source that it carried out.
    pub span: Span,
    /// Whether it is within the library's function that `span` names.
    pub is_in_library: bool,
    /// The implicit observations: `name = value` for each place that the rule needed intact.
    pub observations: Vec<String>,
    /// A line per frame, outermost first, with what each variable holds.
    pub stack: Vec<String>,
    /// A line per identity, with its location and dependents.
    pub pool: Vec<String>,
    /// A line per location, with its shallow value.
    pub memory: Vec<String>,
}

pub(crate) struct Narrator<'f> {
    report: &'f mut dyn FnMut(&Step) -> ControlFlow<()>,
    /// What is known before the step.
    step: Step,
}

impl<'f> Narrator<'f> {
    pub fn new(report: &'f mut dyn FnMut(&Step) -> ControlFlow<()>) -> Self {
        Narrator { report, step: Step::default() }
    }
}

impl Watcher for Narrator<'_> {
    fn before_step(&mut self, machine: &Machine) {
        self.step = Step {
            number: machine.stats.steps,
            rule: rule(machine.code.ops[machine.address], machine),
            span: machine.code.origins[machine.address].span,
            is_in_library: machine.routine().library_name.is_some(),
            observations: machine.implicit_observations(),
            ..Step::default()
        };
    }

    fn after_step(&mut self, machine: &Machine) -> ControlFlow<()> {
        let mut step = std::mem::take(&mut self.step);
        let roots = machine.describe_stack(&mut step);
        machine.describe_cells(roots, &mut step);
        (self.report)(&step)
    }
}

fn rule(op: Op, machine: &Machine) -> &'static str {
    match op {
        Op::Integer { .. } | Op::Real { .. } | Op::Boolean { .. } | Op::Unit { .. } | Op::String { .. } => "constant",
        Op::Function { .. } | Op::Record { routine: Some(_), .. } => "function",
        Op::Read { .. } | Op::Snapshot { .. } => "read",
        Op::Move { .. } if !machine.copies_for_moves() => "move",
        Op::Ref { .. } if !machine.options.canonical => "ref",
        Op::Copy { .. } | Op::Move { .. } | Op::Ref { .. } => "copy",
        Op::Write { .. } => "write",
        Op::Update { .. } => "update",
        Op::Claim { .. } => "claim",
        Op::Field { .. } => "field",
        Op::Null { .. } => "null",
        Op::Discard { .. } => "discard",
        Op::Observe { .. } => "observe",
        Op::Unary { .. } | Op::Binary { .. } => "operator",
        Op::List { .. } => "list",
        Op::Record { .. } => "record",
        Op::Len { .. } | Op::At { .. } | Op::Range { .. } | Op::Builtin { .. } => "built-in",
        Op::Append { .. } | Op::Concat { .. } | Op::Put { .. } => "built-in",
        Op::Jump { .. } | Op::Halt => "jump",
        Op::Test { .. } | Op::Compare { .. } => "branch",
        Op::Next { .. } => "next",
        Op::Call { .. } | Op::CallFunction { .. } => "call",
        Op::Return { .. } => "return",
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.take(PARTS_SHOWN + 1).collect();
    if let Some(extra) = items.get_mut(PARTS_SHOWN) {
        *extra = "...".into();
    }
    items.join(", ")
}

impl Machine<'_> {
    fn implicit_observations(&self) -> Vec<String> {
        let origin = self.code.origins[self.address];
        let routine = self.routine();
        // The library's spans spell nothing but its function's name.
        let name = |span, place: Place| match (routine.library_name, routine.names.get(place.root as usize)) {
            (None, _) => Some(self.spell(span)),
            (Some(_), variable) => {
                let fields = self.code.symbols_of(place.path).iter().map(|&symbol| self.field_name(symbol));
                Some(Vec::from_iter([*variable?].into_iter().chain(fields)).join("."))
            }
        };
        let variables = |operands: &[Operand]| {
            let variable = |(&operand, span)| match operand {
                Operand::Register(register) if register < self.variables => Some((span, register.into())),
                _ => None,
            };
            operands.iter().zip(origin.operands).filter_map(variable).collect()
        };
        let reads = match self.code.ops[self.address] {
            Op::Read { from, .. }
            | Op::Snapshot { from, .. }
            | Op::Copy { from, .. }
            | Op::Move { from, .. }
            | Op::Ref { from, .. }
            | Op::Call { callee: from, .. } => vec![(origin.span, from)],
            Op::Update { target, .. } => vec![(origin.span, self.code.targets[target as usize].place)],
            Op::Unary { value, .. } | Op::Len { value, .. } | Op::Range { end: value, .. } | Op::Test { value, .. } => {
                variables(&[value])
            }
            Op::Binary { left, right, .. }
            | Op::Compare { left, right, .. }
            | Op::At { list: left, index: right, .. } => variables(&[left, right]),
            Op::Builtin { operands, .. } => variables(&operands),
            _ => Vec::new(),
        };
        let describe =
            |(span, place)| Some(format!("{} = {}", name(span, place)?, self.excerpt(self.read(place).ok()?)));
        reads.into_iter().filter_map(describe).collect()
    }

    /// Identities are shown from 1, not counting the program's literals.
    fn number(&self, identity: Identity) -> usize {
        identity + 1 - self.code.literals.len()
    }

    fn show(&self, word: Word) -> String {
        word.identity().map_or(word, |identity| Word::Cell(self.number(identity))).to_string()
    }

    /// Gives the cells that the frames shown hold.
    fn describe_stack(&self, step: &mut Step) -> VecDeque<Identity> {
        let mut roots = VecDeque::new();
        let depth = self.callers.len();
        let first = depth.saturating_sub(FRAMES_SHOWN - 1);
        if first > 0 {
            step.stack.push(format!("... {first} more"));
        }
        let base = |level: usize| self.callers.get(level).map_or(self.base, |caller| caller.base);
        for level in first..=depth {
            let caller = level.checked_sub(1).map(|below| self.callers[below]);
            let routine = &self.code.routines[caller.map_or(0, |caller| caller.callee as usize)];
            let title = caller.map_or("top level".into(), |by| self.spell(self.code.origins[by.call as usize].span));
            let end = if level < depth { base(level + 1) } else { self.base + routine.registers as usize };
            let (variables, others) = self.registers[base(level)..end].split_at(routine.variables as usize);
            let closure = routine.self_name.map(|name| (name, others[0], false));
            let named = routine.names.iter().zip(variables).zip(base(level)..);
            let named = named.map(|((&name, &word), at)| (name, word, self.is_alias(at)));
            let pending = others.iter().zip(base(level) + variables.len()..);
            let pending = pending.map(|(&word, at)| ("(pending)", word, self.is_alias(at)));
            let pending = pending.filter(|&(_, word, is_alias)| is_alias || matches!(word, Word::Cell(_)));
            let held = closure.into_iter().chain(named).chain(pending).filter(|&(_, word, _)| word != Word::UNASSIGNED);
            let entries = listed(held.map(|(name, word, is_alias)| {
                roots.extend(word.identity());
                format!("{name} = {}{}", if is_alias { "ref " } else { "" }, self.show(word))
            }));
            step.stack.push(format!("{title}: {}", if entries.is_empty() { "(empty)" } else { &entries }));
        }
        roots
    }

    fn describe_cells(&self, mut reached: VecDeque<Identity>, step: &mut Step) {
        let mut shown = Vec::new();
        while shown.len() < CELLS_SHOWN
            && let Some(identity) = reached.pop_front()
        {
            if !shown.contains(&identity) {
                shown.push(identity);
                self.store.cell(identity).for_each_part(|part| reached.extend(part.identity()));
            }
        }
        shown.sort_unstable();
        for &identity in &shown {
            let number = self.number(identity);
            let dependents = self.store.cell(identity).dependents.iter();
            let fields =
                listed(dependents.map(|&(name, word)| format!("{} = {}", self.field_name(name), self.show(word))));
            let fields = if fields.is_empty() { fields } else { format!(" {{{fields}}}") };
            step.pool.push(format!("#{number} -> @{number}{fields}"));
            let shallow = match self.store.seen(Word::View(identity)) {
                Seen::Scalar(Word::Unit) => "unit".into(),
                Seen::Scalar(scalar) => scalar.to_string(),
                Seen::String(text) => abridged(|out| write_quoted(text, out)),
                Seen::Dict(entries) if entries.len() == 0 => "[:]".into(),
                Seen::Dict(entries) => {
                    let entries = entries.iter().map(|it| format!("{}: {}", self.show(it.key), self.show(it.value)));
                    format!("[{}]", listed(entries))
                }
                Seen::List(elements) => format!("[{}]", listed(elements.iter().map(|&word| self.show(word)))),
            };
            step.memory.push(format!("@{number} = {shallow}"));
        }
        if reached.iter().any(|identity| !shown.contains(identity)) {
            step.pool.push("...".into());
            step.memory.push("...".into());
        }
    }
}
