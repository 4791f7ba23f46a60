//! Turns violations into diagnostics: the use, the move, the way from one to the other, and what to change.

use std::collections::BTreeMap;

use sysm_base::flow::{Effect, Graph, Need, Op, PlaceId, Region, Site};
use sysm_base::{Code, Diagnostic, Pragmas, Source, Span, spell};

use crate::Violation;

/// How many more uses of the same hole an error points to.
const MOST_FURTHER_USES: usize = 3;

pub struct ErrorReporter<'a> {
    pub source: &'a Source,
    pub pragmas: &'a Pragmas,
    pub graph: &'a Graph,
    /// Whether only a write to a field demands its parent's own cell. A language with methods has other such uses.
    pub only_writes_demand_cells: bool,
}

impl ErrorReporter<'_> {
    /// One error for each operation that made a hole, then one for each unassigned variable.
    /// `with_fix` adds the language's own edit for a move at fault.
    pub fn errors(
        &self,
        violations: &[Violation],
        with_fix: &dyn Fn(&Site, Diagnostic) -> Diagnostic,
    ) -> Vec<Diagnostic> {
        let mut by_cause: BTreeMap<usize, Vec<&Violation>> = BTreeMap::new();
        let mut by_unassigned_variable: BTreeMap<PlaceId, Vec<&Violation>> = BTreeMap::new();
        for violation in violations.iter().filter(|violation| !self.pragmas.allows(self.span_of(violation).start)) {
            if let Some(cause) = violation.cause {
                by_cause.entry(cause).or_default().push(violation);
            } else {
                let variable = self.graph.places().root(self.op(violation.demand).place);
                by_unassigned_variable.entry(variable).or_default().push(violation);
            }
        }
        let error = |uses: Vec<&Violation>| {
            let first = uses[0];
            let mut error = match first.cause {
                None => self.unassigned(first),
                Some(cause) => match self.graph.alias_made_at(cause) {
                    Some(made) if cause == first.demand => self.misused(cause, made),
                    Some(made) => self.stale(first, cause, made),
                    None => self.consumed(first, cause),
                },
            };
            if let Some(Effect::Take(site) | Effect::SeverIfMoved(site)) =
                first.cause.map(|cause| self.op(cause).effect)
            {
                error = with_fix(self.graph.site(site), error);
            }
            let further = uses.iter().map(|other| self.span_of(other));
            for span in further.filter(|&span| span != self.span_of(first)).take(MOST_FURTHER_USES) {
                if error.related.iter().all(|label| label.span != span) {
                    error = error.with_related(span, "also needed here");
                }
            }
            error
        };
        by_cause.into_values().chain(by_unassigned_variable.into_values()).map(error).collect()
    }

    fn op(&self, index: usize) -> &Op {
        &self.graph.ops()[index]
    }

    /// A function's exit has no name to point at, so its errors stand at the move.
    fn span_of(&self, violation: &Violation) -> Span {
        match (self.op(violation.demand), violation.cause) {
            (Op { effect: Effect::Demand(Need::Closure), .. }, Some(cause)) => self.op(cause).span,
            (demand, _) => demand.span,
        }
    }

    fn unassigned(&self, violation: &Violation) -> Diagnostic {
        let demand = self.op(violation.demand);
        let name = spell(self.source, demand.span);
        let variable = self.graph.places().name(self.graph.places().root(demand.place));
        let subject =
            if name == variable { format!("`{name}`") } else { format!("`{name}` needs `{variable}`, which") };
        let error =
            Diagnostic::new(Code::Unsupplied, demand.span, format!("{subject} is not assigned on every path to here"))
                .with_label(self.use_label(demand));
        let Some(supply) = violation.other_supply else {
            let help = format!(
                "assign `{variable}` first; a body sees only its own variables, its parameters or `supply` names, and its captures"
            );
            return error.with_help(help);
        };
        let help = format!("give `{variable}` a value before the branch or loop");
        let only = self.region_around(supply, violation.demand).map(only_when);
        let label = format!("assigned here, {}", only.unwrap_or("which is too late for the first round"));
        error.with_related(self.op(supply).span, label).with_help(help)
    }

    /// The operation that caused the sever or misuse at `index`.
    fn trigger_of(&self, index: usize) -> &Op {
        self.op((0..index).rev().find(|&earlier| self.graph.alias_made_at(earlier).is_none()).unwrap_or(index))
    }

    fn misused(&self, misuse: usize, made: Span) -> Diagnostic {
        let (op, alias) = (self.trigger_of(misuse), self.graph.places().name(self.op(misuse).place));
        let (verb, label) = match op.effect {
            Effect::Take(_) => ("moved", "moved here"),
            Effect::DemandCell => ("written", "written here"),
            Effect::Demand(Need::Update) => ("changed by index", "changed here"),
            _ => ("called", "called here, which may change it"),
        };
        let name = spell(self.source, op.span);
        let owner = if name == alias { "it".into() } else { format!("`{alias}`") };
        Diagnostic::new(
            Code::AliasMisuse,
            op.span,
            format!("`{name}` can't be {verb}, since {owner} is a read-only alias"),
        )
        .with_label(label)
        .with_related(made, format!("`{alias}` becomes an alias here"))
        .with_help(format!("copy it here or there, so that `{alias}` has a value of its own"))
    }

    fn stale(&self, violation: &Violation, sever: usize, made: Span) -> Diagnostic {
        let (demand, change) = (self.op(violation.demand), self.trigger_of(sever));
        let done = match change.effect {
            Effect::Take(_) => "moved",
            Effect::Null => "set to null",
            Effect::Demand(Need::Update) => "changed by index",
            Effect::Demand(_) => "called",
            _ => "written",
        };
        let (name, owner) = (spell(self.source, demand.span), spell(self.source, change.span));
        let message = format!(
            "`{name}` is used as an alias after its owner `{owner}` was {done} on line {}",
            self.source.line(change.span.start)
        );
        let label = match &*self.graph.places().name(demand.place) {
            "<argument>" => "the callee gets this alias afterwards",
            "<list>" => "the loop needs this to advance",
            _ => "used here",
        };
        let is_loop_carried =
            violation.from_previous_round && shared_loop(self.graph, sever, violation.demand).is_some();
        let round = if is_loop_carried { ", in the previous round of the loop" } else { "" };
        let error = Diagnostic::new(Code::StaleAlias, demand.span, message)
            .with_label(label)
            .with_related(change.span, format!("{done} here{round}"));
        let error = if made == demand.span { error } else { error.with_related(made, "the alias is made here") };
        error.with_help(format!("make a copy instead of the alias, or finish with it before `{owner}` changes"))
    }

    fn consumed(&self, violation: &Violation, cause: usize) -> Diagnostic {
        let (demand, consumer) = (self.op(violation.demand), self.op(cause));
        let (name, spent) = (name_of(self.source, self.graph, demand), name_of(self.source, self.graph, consumer));
        let is_move = consumer.effect != Effect::Null;
        let done = if is_move { "moved" } else { "set to null" };
        let shared_loop =
            if violation.from_previous_round { shared_loop(self.graph, cause, violation.demand) } else { None };
        let branch = if violation.on_some_paths_only { self.region_around(cause, violation.demand) } else { None };
        let how = match (shared_loop, branch) {
            (Some(_), _) => format!("{done} here, in the previous round of this loop"),
            (None, Some(region)) => format!("{done} here, {}", only_when(region)),
            (None, None) => format!("{done} here"),
        };
        let help = |when: &str| {
            if is_move {
                format!("copy `{spent}` instead of moving it, or assign it again before {when}")
            } else {
                format!("assign `{spent}` again before {when}")
            }
        };
        let error = if demand.effect == Effect::Demand(Need::Closure) {
            let places = self.graph.places();
            let is_whole = places.parent(consumer.place) == Some(demand.place) && !spent.contains('.');
            let role = if is_whole { "a capture" } else { "part of the closure" };
            let state = if is_move { "moved" } else { "null" };
            let message = format!("`{spent}` is {role}, and is still {state} when the function returns");
            Diagnostic::new(Code::ClosureMarket, consumer.span, message)
                .with_label(how)
                .with_related(demand.span, "the next call needs the whole closure")
                .with_help(help("the function returns"))
        } else {
            let used = match demand.effect {
                Effect::DemandCell if self.only_writes_demand_cells => "written",
                Effect::Demand(Need::Update) => "changed by index",
                Effect::Demand(Need::Market) => "demanded at the end",
                _ => "used",
            };
            let line = self.source.line(consumer.span.start);
            let message = format!("`{name}` is {used} after `{spent}` was {done} on line {line}");
            Diagnostic::new(if is_move { Code::UseAfterMove } else { Code::Unsupplied }, demand.span, message)
                .with_label(self.use_label(demand))
                .with_related(consumer.span, how)
                .with_help(help("this use"))
        };
        match (shared_loop, branch) {
            (Some(head), _) | (None, Some(&Region { is_loop: true, head, .. })) => {
                error.with_related(head, "this loop")
            }
            (None, Some(region)) => error.with_related(region.head, "this branch"),
            (None, None) => error,
        }
    }

    fn use_label(&self, demand: &Op) -> &'static str {
        match demand.effect {
            Effect::Demand(Need::Unsequenced) => "used here, and this operand may be evaluated last",
            Effect::DemandCell if self.only_writes_demand_cells => "writing a field needs the value that it belongs to",
            Effect::Demand(Need::Update) => "changing a part by index needs the rest of the value",
            Effect::Demand(Need::Market) => "needed when the program ends",
            _ => "used here",
        }
    }

    /// The innermost branch or loop that holds `op` but not `outside`.
    fn region_around(&self, op: usize, outside: usize) -> Option<&Region> {
        let (id, region) = self.graph.regions_around(op).next()?;
        self.graph.regions_around(outside).all(|(other, _)| other != id).then_some(region)
    }
}

/// The head of the innermost loop that holds both.
pub fn shared_loop(graph: &Graph, one: usize, other: usize) -> Option<Span> {
    let around_other: Vec<u32> = graph.regions_around(other).map(|(id, _)| id).collect();
    let mut shared = graph.regions_around(one).filter(|(id, region)| region.is_loop && around_other.contains(id));
    shared.next().map(|(_, region)| region.head)
}

/// The name that an operation stands at, or that of its place where it stands at something else.
pub fn name_of<'s>(source: &'s Source, graph: &Graph, op: &Op) -> std::borrow::Cow<'s, str> {
    let is_name =
        |name: &std::borrow::Cow<'_, str>| !name.is_empty() && !name.contains(['(', '[', '{', '}', '"', '=', '<', ',']);
    Some(op.span)
        .filter(|span| span.range().len() < 4096)
        .map(|span| spell(source, span))
        .filter(is_name)
        .unwrap_or_else(|| graph.places().name(op.place).into())
}

fn only_when(region: &Region) -> &'static str {
    if region.is_loop { "only when this loop runs" } else { "only when this branch is taken" }
}
