//! The variables whose every change is seen, so that conditions on them may allow an edit.
//!
//! Such a variable is a local integer, enumeration or pointer. Either it is const, or each token that spells its name is
//! known to read its value or to be the target of an assignment that is a statement. So nothing has its address.

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_base::flow::{Fact, Scalar, Term};
use sysm_facts::Op;

use crate::describe::Describer;
use crate::tree::{Cursor, Node, bounds_of};

/// All that the tree shows of one variable.
#[derive(Default)]
struct Mentions<'n, 'u> {
    declaration: Option<&'n Node<'u>>,
    /// The target and the whole of each assignment.
    assignments: Vec<(&'n Node<'u>, &'n Node<'u>)>,
    reads: Vec<&'n Node<'u>>,
    has_others: bool,
}

impl<'u> Mentions<'_, 'u> {
    fn known(&self) -> impl Iterator<Item = Cursor<'u>> {
        let targets = self.assignments.iter().map(|(target, _)| target);
        self.reads.iter().chain(&self.declaration).chain(targets).map(|node| node.cursor)
    }
}

impl<'u> Describer<'_, 'u> {
    /// Chooses the variables, before the body is described.
    pub fn track_variables(&mut self) {
        if !self.sites.are_wanted || self.varies_between_builds(self.span) {
            return;
        }
        let (subject, mut all) = (self.subject, FxHashMap::default());
        collect(subject, subject, &mut all);
        let parameters = subject.parameters();
        let is_own = |variable: &Cursor<'u>, mentions: &Mentions<'_, 'u>| {
            (parameters.contains(variable) || mentions.declaration.is_some()) && self.has_fixed_type(*variable)
        };
        let mut all = Vec::from_iter(all.into_iter().filter(|(variable, mentions)| is_own(variable, mentions)));
        if all.is_empty() {
            return;
        }
        let elsewhere = self.names_not_among(all.iter().flat_map(|(_, mentions)| mentions.known()));
        all.retain(|(variable, mentions)| {
            variable.ty().is_const() || !(mentions.has_others || elsewhere.contains(&variable.name()))
        });
        all.sort_by_key(|&(variable, _)| (self.name_of(variable), parameters.iter().position(|&it| it == variable)));
        for (index, &(variable, _)) in (0..).zip(&all) {
            let is_deduced = self.has_word(self.type_of(variable), "auto");
            let bounds = bounds_of(variable.ty()).filter(|_| !is_deduced);
            self.conditions.tracked.scalars.insert(variable, Scalar { index, bounds });
        }
        for (variable, Mentions { declaration, assignments, .. }) in all {
            let scalar = self.conditions.tracked.scalars[&variable];
            // A constant that is never assigned is a switch for the programmer, and the code must suit either setting.
            let is_switch = |value: &Term| assignments.is_empty() && value.scalars().is_empty();
            let first = declaration.map(|declaration| {
                let value = declaration.expressions().next_back().and_then(|value| self.term(value));
                (variable, value.filter(|value| !is_switch(value)))
            });
            let later = assignments.iter().map(|&(target, whole)| (target.cursor, self.assigned_term(scalar, whole)));
            for (change, value) in Vec::from_iter(first.into_iter().chain(later)) {
                self.conditions.tracked.changes.insert(change, Fact::Becomes(scalar, value.unwrap_or(Term::Unknown)));
            }
        }
    }

    /// A variable has been initialised, or the target of an assignment has been written.
    pub fn note_change(&mut self, change: Cursor<'u>) {
        if let Some(fact) = self.conditions.tracked.changes.get(&change).filter(|_| self.is_in_order()).cloned() {
            self.conditions.tracked.described.insert(change);
            self.push(Op::Fact(Box::new(fact)), self.span);
        }
    }

    /// If the description has passed over a change, no condition can be relied on.
    pub fn finish_tracking(&mut self) {
        if self.conditions.tracked.described.len() == self.conditions.tracked.changes.len() {
            return;
        }
        for position in 0..self.facts.position() {
            if let (Op::Fact(_), _) = self.facts.function().ops[position as usize] {
                self.facts.replace(position, Op::Fact(Box::new(Fact::Holds(Term::Unknown, true))));
            }
        }
    }
}

/// Sorts the mentions of variables in `node`, whose value its `parent` may discard.
fn collect<'n, 'u>(node: &'n Node<'u>, parent: &Node<'u>, all: &mut FxHashMap<Cursor<'u>, Mentions<'n, 'u>>) {
    let mut rest = &node.children[..];
    if node.is_class() || matches!(node.kind(), CXCursor_LambdaExpr | CXCursor_BlockExpr | CXCursor_DeclRefExpr) {
        let mut named = Vec::new();
        node.walk(&mut |part| named.extend(variable_of(part)));
        return named.into_iter().for_each(|variable| all.entry(variable).or_default().has_others = true);
    } else if let Some((name, variable)) = read_by(node) {
        return all.entry(variable).or_default().reads.push(name);
    } else if let Some((target, variable)) = assigned_by(node).filter(|_| discards_values(parent)) {
        let mentions = all.entry(variable).or_default();
        mentions.has_others |= target.location().is_none_or(|at| at.is_in_macro);
        mentions.assignments.push((target, node));
        rest = &rest[1..];
    } else if node.kind() == CXCursor_VarDecl && !node.has_global_storage() && node.initialiser().is_some() {
        all.entry(node.cursor).or_default().declaration = Some(node);
    }
    rest.iter().for_each(|child| collect(child, node, all));
}

fn variable_of<'u>(name: &Node<'u>) -> Option<Cursor<'u>> {
    name.named().filter(|named| matches!(named.kind(), CXCursor_VarDecl | CXCursor_ParmDecl))
}

/// The name and the variable, if `node` is the conversion of a variable to its value. One that binds a reference would
/// add a `const` or a `volatile`.
fn read_by<'n, 'u>(node: &'n Node<'u>) -> Option<(&'n Node<'u>, Cursor<'u>)> {
    let mut name = node.wrapped().filter(|_| node.kind() == CXCursor_UnexposedExpr)?;
    while name.kind() == CXCursor_ParenExpr {
        name = name.wrapped()?;
    }
    variable_of(name).filter(|variable| node.ty() == variable.ty().remove_cvref()).map(|variable| (name, variable))
}

/// The target and its variable, if `node` is a built-in assignment, increment or decrement.
fn assigned_by<'n, 'u>(node: &'n Node<'u>) -> Option<(&'n Node<'u>, Cursor<'u>)> {
    let is_assignment = match node.kind() {
        CXCursor_BinaryOperator => node.binary_operator() == CXBinaryOperator_Assign,
        CXCursor_UnaryOperator => (CXUnaryOperator_PostInc..=CXUnaryOperator_PreDec).contains(&node.unary_operator()),
        kind => kind == CXCursor_CompoundAssignOperator,
    };
    let target = node.children.first().filter(|_| is_assignment)?;
    Some((target, variable_of(target)?))
}

/// Whether nothing refers to the result of an expression that is a child of `statement`.
fn discards_values(statement: &Node<'_>) -> bool {
    matches!(statement.kind(), CXCursor_LabelStmt..=CXCursor_ForStmt | CXCursor_CXXForRangeStmt)
}
