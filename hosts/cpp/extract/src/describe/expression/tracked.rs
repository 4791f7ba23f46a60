//! The variables whose every change is seen, so that conditions on them may allow an edit.
//!
//! Such a variable is a local integer, enumeration or pointer. Either it is const, or each token that spells its name is
//! known to read its value or to be the target of an assignment that is a statement. So nothing has its address.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_base::flow::{Fact, Scalar, Term};
use sysm_facts::Op;

use super::term::bounds_of;
use crate::describe::Describer;
use crate::tree::text::Kind;
use crate::tree::{Cursor, Node};

const TYPE_WORDS: &[&str] = &["const", "constexpr", "bool", "char", "short", "int", "long", "signed", "unsigned"];

#[derive(Default)]
pub(in crate::describe) struct Tracked<'u> {
    pub(super) scalars: FxHashMap<Cursor<'u>, Scalar>,
    /// What each declaration, and the target of each assignment, does.
    changes: FxHashMap<Cursor<'u>, Fact>,
    /// Those that the description has come to.
    described: FxHashSet<Cursor<'u>>,
}

/// All that the tree shows of one variable.
#[derive(Default)]
struct Mentions<'n, 'u> {
    declaration: Option<&'n Node<'u>>,
    /// The target and the whole of each assignment.
    assignments: Vec<(&'n Node<'u>, &'n Node<'u>)>,
    reads: Vec<&'n Node<'u>>,
    has_others: bool,
}

impl<'u> Describer<'_, 'u> {
    /// Chooses the variables, before the body is described.
    pub(in crate::describe) fn track_variables(&mut self) {
        if !self.is_wanted || self.varies_between_builds(self.span) {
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
        let elsewhere = self.names_not_among(all.iter().map(|(_, mentions)| mentions));
        all.retain(|(variable, mentions)| {
            variable.ty().is_const() || !(mentions.has_others || elsewhere.contains(&variable.name()))
        });
        all.sort_by_key(|&(variable, _)| (self.name_of(variable), parameters.iter().position(|&it| it == variable)));
        for (index, &(variable, _)) in (0..).zip(&all) {
            let is_deduced = self.text.words(self.type_of(variable)).any(|word| word == "auto");
            let bounds = bounds_of(variable.ty()).filter(|_| !is_deduced);
            self.numbers.tracked.scalars.insert(variable, Scalar { index, bounds });
        }
        for (variable, Mentions { declaration, assignments, .. }) in all {
            let scalar = self.numbers.tracked.scalars[&variable];
            // A constant that is never assigned is a switch for the programmer, and the code must suit either setting.
            let is_switch = |value: &Term| assignments.is_empty() && value.scalars().is_empty();
            let first = declaration.map(|declaration| {
                let value = declaration.expressions().next_back().and_then(|value| self.term(value));
                (variable, value.filter(|value| !is_switch(value)))
            });
            let later = assignments.iter().map(|&(target, whole)| (target.cursor, self.assigned_term(scalar, whole)));
            for (change, value) in Vec::from_iter(first.into_iter().chain(later)) {
                self.numbers.tracked.changes.insert(change, Fact::Becomes(scalar, value.unwrap_or(Term::Unknown)));
            }
        }
    }

    /// A variable has been initialised, or the target of an assignment has been written.
    pub(super) fn note_change(&mut self, change: Cursor<'u>) {
        if let Some(fact) = self.numbers.tracked.changes.get(&change).filter(|_| self.is_in_order()).cloned() {
            self.numbers.tracked.described.insert(change);
            self.push(Op::Fact(Box::new(fact)), self.span);
        }
    }

    /// Whether what is described here runs once, and just where it stands among the operations.
    pub(super) fn is_in_order(&self) -> bool {
        self.unsequenced_depth == 0 && self.opaque_depth == 0
    }

    /// If the description has passed over a change, no condition can be relied on.
    pub(in crate::describe) fn finish_tracking(&mut self) {
        if self.numbers.tracked.described.len() == self.numbers.tracked.changes.len() {
            return;
        }
        for position in 0..self.facts.position() {
            if let (Op::Fact(_), _) = self.facts.function().ops[position as usize] {
                self.facts.replace(position, Op::Fact(Box::new(Fact::Holds(Term::Unknown, true))));
            }
        }
    }

    /// The text of a declaration before its name.
    fn type_of(&self, variable: Cursor<'u>) -> Span {
        let start = self.span_of(&variable.canonical()).start;
        Span::new(start, self.name_of(variable).start.max(start))
    }

    /// Whether `variable` is an integer, an enumeration or a pointer, and the same in every build.
    fn has_fixed_type(&self, variable: Cursor<'u>) -> bool {
        let (ty, span) = (variable.ty(), self.type_of(variable));
        let words = Vec::from_iter(self.text.words(span).filter(|&word| word != "const"));
        let is_fixed = match words[..] {
            [.., "*"] => ty.is_pointer(),
            ["auto"] => ty.kind() == CXType_Bool,
            [] => false,
            _ => (bounds_of(ty).is_some() || ty.kind() == CXType_Enum) && self.is_plainly_named(variable, span),
        };
        is_fixed && !ty.is_volatile() && !variable.has_attributes() && self.is_spelled_out(&variable)
    }

    /// Whether the `span` of `cursor` has no name that another build or instantiation may give to another type.
    pub(super) fn is_plainly_named(&self, cursor: Cursor<'u>, span: Span) -> bool {
        let is_fixed = |named: &Cursor<'u>| match named.kind() {
            CXCursor_Namespace | CXCursor_EnumDecl => true,
            CXCursor_TypedefDecl | CXCursor_TypeAliasDecl => named.is_in_system_header(),
            _ => named.is_class() && named.template().is_none(),
        };
        let mentioned = cursor.children().into_iter().filter(|it| !it.is_expression()).filter_map(Cursor::referenced);
        let names = Vec::from_iter(mentioned.filter(is_fixed).map(Cursor::name));
        let words = Vec::from_iter(self.text.words(span));
        words.iter().enumerate().all(|(index, &word)| {
            // libclang shows no type that `std` has by a `using`, such as `std::uint8_t`.
            let is_standard = words[..index].ends_with(&["std", "::"]);
            let is_known = is_standard || word == "::" || TYPE_WORDS.contains(&word) || names.contains(&word.into());
            is_known && self.context.macros().expansion(word).is_none()
        })
    }

    /// The names in the function's text and its macros, apart from these mentions. The tree may not show what they do.
    fn names_not_among<'m, 'n: 'm>(&self, all: impl Iterator<Item = &'m Mentions<'n, 'u>>) -> FxHashSet<String>
    where
        'u: 'n,
    {
        let nodes =
            all.flat_map(|it| it.reads.iter().chain(&it.declaration).chain(it.assignments.iter().map(|it| &it.0)));
        let spelled = nodes.filter(|node| self.is_spelled_out(node)).filter_map(|node| node.location());
        let known = FxHashSet::from_iter(spelled.map(|at| at.offset));
        let (mut names, mut previous) = (FxHashSet::default(), "");
        for token in self.text.within(self.span) {
            let word = self.text.of(token);
            let is_member = matches!(std::mem::replace(&mut previous, word), "." | "->" | "::");
            if token.kind == Kind::Word && (is_member || known.contains(&token.span.start) || names.insert(word)) {
                names.extend(self.context.macros().expansion(word).into_iter().flat_map(|(words, _)| words));
            }
        }
        names.into_iter().map(String::from).collect()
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
    let named = if name.kind() == CXCursor_DeclRefExpr { name.referenced() } else { None };
    named.filter(|named| matches!(named.kind(), CXCursor_VarDecl | CXCursor_ParmDecl))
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
