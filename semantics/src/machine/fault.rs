//! Putting faults into words.

use sysm_base::{Code, Diagnostic, Span};
use sysm_calculus::token::observed_name;

use super::Machine;
use super::loans::Severing;
use crate::code::Op;
use crate::store::{Ledger, Seen, Word, abridged};
use crate::trap::{Attempt, Trap};
use crate::{Ending, Fault};

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn kind_of(&self, word: Word) -> &'static str {
        match self.store.seen(word) {
            Seen::Scalar(Word::Integer(_)) => "an integer",
            Seen::Scalar(Word::Real(_)) => "a real",
            Seen::Scalar(Word::True | Word::False) => "a Boolean",
            Seen::Scalar(Word::Function(_)) => "a function",
            Seen::Scalar(_) => "a record",
            Seen::String(_) => "a string",
            Seen::List(_) => "a list",
            Seen::Dict(_) => "a dict",
        }
    }

    #[cold]
    pub(super) fn wrong_kind<T>(&self, need: &str, word: Word) -> Attempt<T> {
        Trap::Error(format!("{need}, not {}", self.kind_of(word))).raise()
    }

    pub(super) fn spell(&self, span: Span) -> String {
        observed_name(self.code.source, span).into()
    }

    /// The value as the trace prints it, cut short if it is long.
    pub(super) fn excerpt(&self, word: Word) -> String {
        abridged(|out| self.store.print(word, |symbol| self.field_name(symbol), out))
    }

    pub(super) fn fault(&self, trap: Trap) -> Fault {
        let mut origin = self.code.origins[self.address];
        // A hole is in an update's place, and any other fault in the part that it selects.
        if let Op::Update { target, .. } = self.code.ops[self.address]
            && !matches!(trap, Trap::Hole { .. })
        {
            origin.span = self.code.targets[target as usize].span;
        }
        let limits = self.options.limits;
        let here = |message: String| Diagnostic::new(Code::Fault, origin.span, message).with_label("the run ends here");
        let limit = |message: String, flag: &str| {
            (Ending::Limit, here(message).with_help(format!("raise the limit with `{flag}`")))
        };
        let (ending, mut diagnostic) = match trap {
            Trap::Hole { made_by, operand } => {
                (Ending::Hole, self.hole(operand.map_or(origin.span, |position| origin.operands[position]), made_by))
            }
            Trap::Severed(made_by) => {
                (Ending::Hole, self.hole(self.severing(made_by).map_or(origin.span, |it| it.alias), made_by))
            }
            Trap::ReadOnly { alias, verb } => (Ending::Hole, self.read_only(origin.span, alias, verb)),
            Trap::MissingField(symbol) => {
                let (name, field) = (self.spell(origin.span), self.field_name(symbol));
                (Ending::Error, here(format!("`{name}` doesn't exist: there is no field `{field}`")))
            }
            Trap::Error(message) => (Ending::Error, here(message)),
            Trap::Advised(message, help) => (Ending::Error, here(message).with_help(help)),
            Trap::FileForbidden => (Ending::Limit, here("this run may not read files".into())),
            Trap::Steps => limit(format!("the run reached the limit of {} steps", self.stats.steps), "--max-steps"),
            Trap::Depth => limit(format!("calls nest past the depth limit of {}", limits.depth), "--max-depth"),
            Trap::Memory => {
                let size = match limits.memory {
                    bytes if bytes % (1 << 20) == 0 => format!("{} MiB", bytes >> 20),
                    bytes => format!("{bytes} bytes"),
                };
                limit(format!("the run needs more memory than it can get within the limit of {size}"), "--max-memory")
            }
            Trap::Stopped => (Ending::Limit, here("the run was stopped by its observer".into())),
        };
        let cause = diagnostic.related.first().map(|label| label.span);
        if let (Some(name), Ending::Error) = (self.routine().library_name, ending) {
            diagnostic.message = format!("in `{name}`: {}", diagnostic.message);
        }
        // What the library calls has no place of its own in the text.
        let is_in_library = |level: usize| {
            level > 0 && self.code.routines[self.callers[level - 1].callee as usize].library_name.is_some()
        };
        let calls = self.callers.iter().enumerate().rev().filter(|&(level, _)| !is_in_library(level));
        let stack = calls.map(|(_, caller)| self.code.origins[caller.call as usize].span).collect();
        Fault { ending, diagnostic, cause, stack }
    }

    fn read_only(&self, span: Span, alias: Span, verb: &str) -> Diagnostic {
        let name = self.spell(span);
        let variable = name.split(['.', '[']).next().unwrap_or_default();
        Diagnostic::new(Code::Fault, span, format!("`{name}` is {verb}, but `{variable}` is a read-only alias"))
            .with_label(format!("{verb} here"))
            .with_related(alias, "aliased here")
            .with_help(format!("give `{variable}` a copy instead of an alias"))
    }

    fn severed(&self, span: Span, verb: &str, severing: Severing) -> Diagnostic {
        let (name, change) = (self.spell(span), self.code.origins[severing.change].span);
        let owner = severing.assigned.map_or_else(|| self.spell(change), str::to_owned);
        let how = match self.code.ops[severing.change] {
            _ if severing.assigned.is_some() => "assigned",
            Op::Move { .. } => "moved",
            Op::Null { .. } => "set to null",
            Op::Call { .. } => "called",
            Op::Update { .. } => "changed",
            _ => "assigned",
        };
        let line = self.code.source.line(change.start);
        let subject = if span == severing.alias { "the alias of" } else { "the alias" };
        let message = format!("{subject} `{name}` is {verb} after `{owner}` was {how} on line {line}");
        let mut diagnostic = Diagnostic::new(Code::Fault, span, message)
            .with_label(format!("{verb} here"))
            .with_related(change, format!("`{owner}` is {how} here"));
        if ![span, change].contains(&severing.alias) {
            diagnostic = diagnostic.with_related(severing.alias, "aliased here");
        }
        diagnostic.with_help(format!("copy `{}` instead of aliasing it", self.spell(severing.alias)))
    }

    fn hole(&self, span: Span, made_by: usize) -> Diagnostic {
        let name = self.spell(span);
        let verb = match self.code.ops[self.address] {
            Op::Write { .. } | Op::Null { .. } => "assigned",
            Op::Update { .. } => "changed",
            _ => "used",
        };
        if let Some(severing) = self.severing(made_by) {
            return self.severed(span, verb, severing);
        }
        let Some(cause) = self.code.origins.get(made_by).map(|origin| origin.span) else {
            let variable = name.split('.').next().unwrap_or_default();
            let message = format!("`{name}` is {verb} before `{variable}` has a value");
            return Diagnostic::new(Code::Fault, span, message).with_label(format!("{verb} here"));
        };
        let (consumed, line) = (self.spell(cause), self.code.source.line(cause.start));
        let (how, help) = match self.code.ops[made_by] {
            Op::Null { .. } => ("set to null", format!("assign `{consumed}` again first")),
            _ => ("moved", format!("copy `{consumed}` instead of moving it, or assign it again first")),
        };
        let subject = match self.routine().library_name {
            Some(_) => format!("the function given to `{name}` is called again"),
            None => format!("`{name}` is {verb}"),
        };
        Diagnostic::new(Code::Fault, span, format!("{subject} after `{consumed}` was {how} on line {line}"))
            .with_label(format!("{verb} here"))
            .with_related(cause, format!("{how} here"))
            .with_help(help)
    }
}
