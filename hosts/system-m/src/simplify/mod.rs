//! `simplify`: rounds of proved rewrites under copy semantics, then ILCR.

mod afterwards;
mod edits;

use std::collections::HashSet;

use rayon::prelude::*;
use sysm_base::{Code, Diagnostic, Edit, Span, spell};
use sysm_calculus::Program;
use sysm_calculus::syntax::{ExprKind, StmtKind, walk_statements};
use sysm_theories::rewrite::{Block, Removal};

use crate::edit_map::EditMap;
use crate::{InferOptions, check, infer};

/// A removal can make a copy in an earlier block dead, which the next round finds. This keeps time linear.
const MOST_ROUNDS: usize = 64;

/// What [`simplify`] made of a file.
#[derive(Clone, Debug)]
pub struct Simplified {
    /// The findings, in source order. Their spans are in the original text.
    pub findings: Vec<Diagnostic>,
    /// The new text. That of a file with errors is the old one.
    pub text: String,
}

/// Why a proved rewrite is not made.
#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("the budget of rounds is spent; run `simplify` again to go on")]
    OutOfRounds,
    #[error("the result would not pass `check`")]
    UnsafeResult,
    #[error("the moves that would follow were not proved")]
    MovesUnproved,
}

/// Removes needless temporaries from `program`, then turns its last copies into moves. Each change is proved.
pub fn simplify(program: &Program) -> Simplified {
    let errors = check(program);
    if errors.has_errors() {
        return Simplified { findings: errors.findings, text: program.source().text().into() };
    }
    let (mut history, mut findings, mut latest) = (Vec::new(), Vec::new(), None);
    for number in 1.. {
        let current = latest.as_ref().unwrap_or(program);
        let Round { removals, mut edits, mut warnings } = Round::of(current);
        if let Some(first) = removals.first() {
            edits.extend(edits::deletions(current.source(), removals.iter().map(|removal| removal.statement)));
            match next_version(current, &edits, number) {
                Ok(next) => {
                    findings.extend(removals.iter().filter_map(|removal| traced(&history, hint(current, removal))));
                    history.push(EditMap::of(&edits));
                    latest = Some(next);
                    continue;
                }
                Err(reason) => warnings.push(unproved(current, first.target, reason)),
            }
        }
        findings.extend(warnings.into_iter().filter_map(|warning| traced(&history, warning)));
        break;
    }
    let current = latest.as_ref().unwrap_or(program);
    let mut relaxed = infer(current, &InferOptions::default());
    if latest.is_some() && relaxed.findings.iter().any(|finding| finding.code == Code::Unproved) {
        // The rewrites count on those moves, and might copy more without them.
        relaxed = infer(program, &InferOptions::default());
        relaxed.findings.extend(findings.first().map(|first| unproved(program, first.span, Stop::MovesUnproved)));
        relaxed.findings.sort_by_key(|finding| finding.span);
        return Simplified { text: program.source().edited(&relaxed.edits), findings: relaxed.findings };
    }
    findings.extend(relaxed.findings.into_iter().filter_map(|finding| traced(&history, finding)));
    findings.sort_by_key(|finding| finding.span);
    Simplified { findings, text: current.source().edited(&relaxed.edits) }
}

/// A finding on the latest text, as one on the original; `None` if it is about text that a rewrite made.
fn traced(history: &[EditMap], mut finding: Diagnostic) -> Option<Diagnostic> {
    for round in history.iter().rev() {
        finding.span = round.untouched(finding.span)?;
        // It would be right only together with the rewrites.
        finding.fix.clear();
    }
    Some(finding)
}

/// The proofs of a round hold only if its result is partition-safe too.
fn next_version(program: &Program, edits: &[Edit], round: usize) -> Result<Program, Stop> {
    if round > MOST_ROUNDS {
        return Err(Stop::OutOfRounds);
    }
    let next = program.edited(edits).ok();
    next.filter(|next| !check(next).has_errors() && unsafe_bodies(next) == unsafe_bodies(program))
        .ok_or(Stop::UnsafeResult)
}

fn unsafe_bodies(program: &Program) -> Vec<bool> {
    program.map_graphs(|graph| !sysm_analysis::violations(&graph).is_empty()).0
}

#[derive(Default)]
struct Round {
    removals: Vec<Removal>,
    edits: Vec<Edit>,
    warnings: Vec<Diagnostic>,
}

impl Round {
    fn of(program: &Program) -> Round {
        let blocks = blocks(program);
        let dead = afterwards::dead_places(program, &blocks);
        let parts: Vec<_> =
            blocks.par_iter().zip(dead).map(|(block, dead)| Round::in_block(program, block, dead)).collect();
        let mut round = Round::default();
        for part in parts {
            round.removals.extend(part.removals);
            round.edits.extend(part.edits);
            round.warnings.extend(part.warnings);
        }
        round.removals.sort_by_key(|removal| removal.statement);
        round
    }

    fn in_block<'p>(program: &Program, block: &Block<'p>, dead: afterwards::Dead<'p>) -> Round {
        let Some(rewrite) = block.simplify(&dead.places) else { return Round::default() };
        match dead.proof.and_then(|()| rewrite.prove()) {
            Ok(()) => {
                Round { removals: rewrite.removals().into(), edits: rewrite.replacements(), warnings: Vec::new() }
            }
            Err(reason) => {
                let warnings = rewrite.removals().iter().map(|removal| unproved(program, removal.target, &reason));
                Round { warnings: warnings.collect(), ..Round::default() }
            }
        }
    }
}

/// The blocks that may be rewritten: those that can be reached, in bodies that are partition-safe.
fn blocks(program: &Program) -> Vec<Block<'_>> {
    let (reachable, _) = program.map_graphs(|graph| {
        let reached =
            graph.statements().filter(|(_, ops)| !ops.is_empty() && graph.is_reachable(graph.block_of(ops.start)));
        sysm_analysis::violations(&graph).is_empty().then(|| reached.map(|(span, _)| span).collect::<HashSet<_>>())
    });
    let bodies = || program.bodies().into_iter().zip(&reachable);
    // Such a closure can leave a hole in its caller's variable, and then even a dead copy may fault.
    if bodies().any(|(body, reachable)| reachable.is_none() && body.function.is_some_and(|each| each.is_closure)) {
        return Vec::new();
    }
    let observed = observed_closures(program);
    let mut blocks = Vec::new();
    for (body, reachable) in bodies() {
        let Some(reachable) = reachable.as_ref().filter(|_| !observed.contains(&body.span())) else { continue };
        let all = Block::all_in(body);
        blocks.extend(all.into_iter().filter(|block| block.statements().any(|span| reachable.contains(&span))));
    }
    blocks
}

/// The closures whose text is part of a name in the trace.
fn observed_closures(program: &Program) -> HashSet<Span> {
    let mut observed = HashSet::new();
    // A body comes before the closures within it.
    for body in program.bodies() {
        let is_observed = body.function.is_some() && observed.contains(&body.span());
        walk_statements(body.statements(), &mut |statement| {
            if is_observed || matches!(statement.kind, StmtKind::Observe(_)) {
                statement.walk_expressions(&mut |expr| {
                    if let ExprKind::Closure(closure) = &expr.kind {
                        observed.insert(closure.span);
                    }
                });
            }
        });
    }
    observed
}

fn hint(program: &Program, removal: &Removal) -> Diagnostic {
    let name = spell(program.source(), removal.target);
    let (message, label) = if removal.is_forwarded {
        (format!("`{name}` only passes a value on; use that value directly"), "temporary")
    } else {
        (format!("`{name}` is assigned to no effect; remove the statement"), "not needed")
    };
    Diagnostic::new(Code::NeedlessTemporary, removal.target, message).with_label(label)
}

fn unproved(program: &Program, target: Span, reason: impl std::error::Error) -> Diagnostic {
    let message = format!("`{}` stays, since its removal was not proved: {reason}", spell(program.source(), target));
    Diagnostic::new(Code::Unproved, target, message).with_label("left as it is")
}
