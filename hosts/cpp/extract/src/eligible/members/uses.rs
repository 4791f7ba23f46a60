//! Finds each use of the fields that might be edited.

use std::cell::RefCell;
use std::collections::BTreeSet;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::Symbol;

use super::{constant, write_only};
use crate::body::MemberUse;
use crate::notes::MemberEdit;
use crate::tree::{Body, Cursor, File, Tree, is_closure, symbol_of};

pub(super) struct Candidate {
    pub edit: MemberEdit,
    /// The functions that name it.
    pub users: BTreeSet<Symbol>,
    pub is_refused: bool,
    /// The edit would save a copy in this unit.
    pub gains: bool,
}

pub(crate) struct Members<'u> {
    pub(super) candidates: RefCell<FxHashMap<Cursor<'u>, Candidate>>,
    names: FxHashSet<String>,
    /// The places at which one of those names is known to mean some declaration.
    pub(super) resolved: RefCell<FxHashSet<(File, u32)>>,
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
