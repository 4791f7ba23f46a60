//! Finds each use of the fields that might be edited, and says what this unit has for and against each edit.

use std::cell::RefCell;
use std::collections::BTreeSet;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Edit, Reason};
use sysm_facts::Symbol;

use super::{constant, write_only};
use crate::body::MemberUse;
use crate::eligible::{Eligibility, Sites, hold_back};
use crate::notes::{MemberChange, MemberEdit};
use crate::spell;
use crate::tree::{Body, Cursor, File, Node, Tree, Unread, is_closure, symbol_of};

struct Candidate {
    edit: MemberEdit,
    /// The functions that name it.
    users: BTreeSet<Symbol>,
    is_refused: bool,
    /// The edit would save a copy in this unit.
    gains: bool,
}

pub(crate) struct Members<'u> {
    candidates: RefCell<FxHashMap<Cursor<'u>, Candidate>>,
    names: FxHashSet<String>,
    /// The places at which one of those names is known to mean some declaration.
    resolved: RefCell<FxHashSet<(File, u32)>>,
    /// Those of the candidates that are `const`.
    constants: Vec<Cursor<'u>>,
}

impl<'u> Members<'u> {
    pub fn of(tree: &Tree<'u>, is_whole_program: bool) -> Self {
        let classes = tree.index.classes.iter().filter(|&&class| is_whole_program && !is_closure(class));
        let fields = Vec::from_iter(classes.flat_map(|class| class.ty().fields()));
        let is_plain = |field: Cursor<'u>| {
            field.scopes().all(|scope| scope.template().is_none() && !scope.is_function())
                && field.parent().is_some_and(|class| class.kind() != CXCursor_UnionDecl)
                && field.ty().is_class()
                && !field.ty().is_volatile()
                && !field.is_in_system_header()
                && tree.types.is_costly(field.ty())
        };
        let candidate = |&field: &Cursor<'u>| {
            let edit = match field.ty().is_const() {
                true => constant::blocks_moves(tree, field).then_some(MemberEdit::DropConst)?,
                false => write_only::may_be_removed(tree, field).then_some(MemberEdit::Remove)?,
            };
            Some((field, Candidate { edit, users: BTreeSet::new(), is_refused: false, gains: false }))
        };
        let candidates = FxHashMap::from_iter(fields.iter().filter(|&&it| is_plain(it)).filter_map(candidate));
        let places = fields.iter().filter_map(|field| field.location()).map(|at| (at.file, at.offset));
        Members {
            names: candidates.keys().map(|field| field.name()).collect(),
            constants: candidates.keys().copied().filter(|field| field.ty().is_const()).collect(),
            candidates: candidates.into(),
            resolved: RefCell::new(places.collect()),
        }
    }

    /// Looks through one function or initialiser, and gives the text that would go with the fields that it names.
    pub fn uses_in(&self, body: &Body<'_, 'u>) -> Vec<MemberUse> {
        let (mut candidates, mut uses) = (self.candidates.borrow_mut(), Vec::new());
        for field in &self.constants {
            let (moves, candidate) = (constant::moves_in(body, *field), candidates.get_mut(field));
            candidate
                .into_iter()
                .for_each(|it| (it.gains, it.is_refused) = (it.gains | moves.gain, it.is_refused | moves.show));
        }
        if self.names.is_empty() || !body.text.words(body.whole()).any(|word| self.names.contains(word)) {
            return uses;
        }
        let mut pending = vec![vec![body.subject]];
        while let Some(path) = pending.pop() {
            let node = path[path.len() - 1];
            pending.extend(node.children.iter().map(|child| [&path[..], &[child]].concat()));
            let kinds = [CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_MemberRef, CXCursor_VariableRef];
            let named = node.referenced().filter(|_| kinds.contains(&node.kind()) || node.is_declaration());
            let Some((named, at)) = named.zip(node.location()) else { continue };
            self.resolved.borrow_mut().insert((at.file, at.offset));
            let Some(candidate) = candidates.get_mut(&named).filter(|_| !node.is_declaration()) else { continue };
            candidate.users.insert(symbol_of(body.subject.cursor));
            if candidate.edit == MemberEdit::DropConst {
                candidate.is_refused |= constant::may_depend_on_const(body, &path);
            } else if let Some(write) = write_only::write_at(body, &path, named) {
                candidate.gains |= write.copies;
                uses.push(MemberUse { member: symbol_of(named), name: body.name_of(node.cursor), edit: write.removal });
            } else {
                candidate.is_refused = true;
            }
        }
        uses
    }
}

impl<'u> Eligibility<'u> {
    /// Once all functions have been looked through, notes each edit that this unit allows, and vetoes each other.
    pub fn note_members(&'u self) {
        let (tree, resolved) = (self.tree, self.members.resolved.borrow());
        let mut changes = self.no_throw_changes();
        for (field, Candidate { edit, users, is_refused, gains }) in self.members.candidates.take() {
            let is_resolved = |&file: &File| {
                let text = tree.text(file);
                text.occurrences(&field.name()).iter().all(|&at| resolved.contains(&(file, text.tokens[at].span.start)))
            };
            let held =
                if edit == MemberEdit::DropConst { constant::moves_by_owners(tree, field) } else { Default::default() };
            let is_allowed = !is_refused && !held.show && tree.own_files.iter().all(is_resolved);
            let [veto, gain] = ["is needed as it is", "is copied"].map(|it| Symbol::named((it, symbol_of(field))));
            match self.change(field, edit, [veto, gain], users).filter(|_| is_allowed) {
                Some(change) => {
                    self.traits.borrow_mut().extend((gains || held.gain).then_some(gain));
                    changes.push(change);
                }
                None => self.traits.borrow_mut().extend([veto]),
            }
        }
        changes.sort_by_key(|(_, change)| (change.site.span, change.users.clone()));
        changes.into_iter().for_each(|(file, it)| self.notes.borrow_mut().entry(file).or_default().members.push(it));
    }

    fn change(
        &'u self,
        field: Cursor<'u>,
        edit: MemberEdit,
        [veto, gain]: [Symbol; 2],
        users: BTreeSet<Symbol>,
    ) -> Option<(File, MemberChange)> {
        let (node, class, name) = (Node::leaf(field), field.parent()?, field.name());
        let body = Body::new(self.tree, &node, node.extent());
        let span = body.name_of(field);
        if !is_alone(&body) || body.text.pragmas.keeps(span.start) || field.has_attributes() {
            return None;
        }
        let (declaration, members) = match edit {
            MemberEdit::NoThrow => return None,
            MemberEdit::DropConst => (Edit::new(spell::const_keyword(&body, field)?, ""), Vec::new()),
            MemberEdit::Remove => (write_only::removal_of(&body, field)?, write_only::functions_with_access(class)?),
        };
        let mut site = Sites::new(self, &body).typed_site(span, field.ty(), &field.type_name());
        hold_back(&mut site, [(self.types.traits(field.ty()).shares, Reason::Release)]);
        // Unread code may move from an object of the class, and go on to use it.
        let class_name = class.name();
        let movers = (edit == MemberEdit::DropConst).then_some(Unread::Names(&class_name));
        for unread in [Unread::Names(&name), Unread::Selects(&name)].into_iter().chain(movers) {
            site.hold_back_if([unread.symbol()], Reason::Hidden);
        }
        site.hold_back_if([veto], Reason::Disagreement);
        let (member, class, users) = (symbol_of(field), symbol_of(class), users.into_iter().chain(members).collect());
        Some((body.file?, MemberChange { edit, member, class, site, gain: Some(gain), declaration, users }))
    }
}

/// Whether the field that `body` is of has its declaration to itself, and the same one in every build.
fn is_alone(body: &Body<'_, '_>) -> bool {
    let text = &body.text;
    let has_sibling = |class: Cursor<'_>| {
        class.ty().fields().into_iter().filter(|other| other.start() == body.subject.start()).count() > 1
    };
    body.is_spelled_out(body.subject)
        && !body.subject.parent().is_none_or(has_sibling)
        && !body.varies_between_builds(body.span)
        && !text.is_conditional(body.span.start)
        && text.from(body.span.end).first().is_some_and(|next| text.of(next) == ";")
}
