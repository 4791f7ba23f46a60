//! Variables whose `const` is all that keeps them from being moved from.

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_base::{Reason, Span};
use sysm_facts::{Object, SiteId};
use sysm_models::Reach;

use super::{Describer, Form};
use crate::body::MoveForm;
use crate::tree::text::Kind;
use crate::tree::{Cursor, Node, Type};

/// One variable that might lose its `const`.
pub(super) struct Constant {
    /// The keyword, with the space on one side of it.
    keyword: Span,
    /// Some use may depend on the `const` in a way that compiling the edit wouldn't show.
    is_needed: bool,
    /// Its names in `return` and `throw`, which would move from it with no further edit.
    results: Vec<Span>,
    /// The sites that move from it.
    sites: Vec<SiteId>,
}

pub(super) type Constants = FxHashMap<Object, Constant>;

impl<'u> Describer<'_, 'u> {
    /// `variable` has its declaration to itself. For a reference, `object` stands for what it names.
    pub(super) fn consider_constant(&mut self, variable: Cursor<'u>, object: Object) {
        let ty = variable.ty().referent().unwrap_or(variable.ty());
        if !self.is_wanted || !ty.is_const() || ty.is_volatile() || !self.context.types.is_cheaper_to_move(ty) {
            return;
        }
        if self.is_spelled_out(&variable)
            && let Some(keyword) = self.const_keyword(variable)
        {
            let constant = Constant { keyword, is_needed: false, results: Vec::new(), sites: Vec::new() };
            self.constants.insert(object, constant);
        }
    }

    fn const_keyword(&self, variable: Cursor<'u>) -> Option<Span> {
        let head = Span::new(self.span_of(&variable).start, variable.location()?.offset);
        let tokens = self.text.within(head);
        if tokens.iter().any(|token| token.kind == Kind::Directive) {
            return None;
        }
        self.text.outer_const(tokens)
    }

    /// Keeps the variable's `const`, since the tree doesn't show which overloads that selects here.
    pub(super) fn keep_const(&mut self, owner: Option<Object>) {
        if let Some(constant) = owner.and_then(|owner| self.constants.get_mut(&owner)) {
            constant.is_needed = true;
        }
    }

    /// `result` is returned or thrown.
    pub(super) fn note_result(&mut self, result: &Node<'u>) {
        let is_construction = |node: &Node<'u>| node.kind() == CXCursor_CallExpr && Form::of(node).function.is_none();
        let path = std::iter::successors(Some(result.unwrapped()), |&node| {
            let is_implicit = node.referenced().is_none_or(|callee| callee.kind() == CXCursor_Constructor);
            if is_construction(node) && is_implicit { node.expressions().next().map(Node::unwrapped) } else { None }
        });
        let Some(name) = path.last().filter(|name| name.kind() == CXCursor_DeclRefExpr) else { return };
        let (owner, span) = (name.referenced().and_then(|it| self.variables.get(&it)?.owner), self.span_of(name));
        let is_bare = self.text.words(self.span_of(result)).filter(|word| !matches!(*word, "(" | ")")).count() == 1;
        if let Some(constant) = owner.and_then(|owner| self.constants.get_mut(&owner)) {
            constant.results.push(span);
            if is_bare {
                self.bare_results.push(span);
            }
        }
    }

    /// Has the move at `site` drop the `const` of `owner`, and says whether it can.
    pub(super) fn drop_const(&mut self, owner: Option<Object>, site: SiteId) -> bool {
        let Some(constant) = owner.and_then(|owner| self.constants.get_mut(&owner)) else { return false };
        constant.sites.push(site);
        self.body.sites[site.index()].const_keyword = Some(constant.keyword);
        true
    }

    pub(super) fn finish_constants(&mut self) {
        let mut constants = Vec::from_iter(std::mem::take(&mut self.constants).into_values());
        constants.retain(|constant| !constant.sites.is_empty());
        let is_exact = constants.is_empty() || !(self.asks_for_a_type() || self.moves_from_const(self.subject));
        let mut returns = 0;
        self.subject.walk(&mut |node| returns += usize::from(node.kind() == CXCursor_ReturnStmt));
        for Constant { is_needed, results, sites, .. } in constants {
            let span_of = |site: SiteId| self.facts.function().sites[site.index()].span;
            let implied = Vec::from_iter(sites.iter().copied().filter(|&site| results.contains(&span_of(site))));
            for &site in &sites {
                let facts = self.facts.site_mut(site);
                facts.needs.extend(implied.iter().filter(|&&other| other != site));
                if is_needed || !is_exact || implied.len() != results.len() {
                    facts.hold_back(Reason::Const);
                }
                if self.bare_results.contains(&facts.span) {
                    let is_parameter = self
                        .subjects
                        .iter()
                        .any(|(own, it)| *own == site && self.lifetimes.parameters.contains_key(it));
                    let text = &mut self.body.sites[site.index()];
                    // The compiler elides the copy (NRVO) if the function returns no other value.
                    (text.form, text.is_hidden) = (MoveForm::Implied, implied.len() == returns && !is_parameter);
                }
            }
        }
    }

    /// Whether `code` asks to move from something const, which would become a true move without the `const`.
    pub(super) fn moves_from_const(&self, code: &Node<'u>) -> bool {
        let types = &self.context.types;
        let leads_to_const = |ty: Type<'u>| {
            let pointees =
                types.reachable(ty).iter().flat_map(|&ty| types.shape(ty).pointees.clone()).collect::<Vec<_>>();
            // Not every library's iterators show that in their template arguments.
            !ty.remove_cvref().is_pointer() || pointees.into_iter().any(Type::is_const)
        };
        code.any(&|node| {
            let Some((callee, form)) = Form::of_direct_call(node) else { return false };
            let moves_elements = |ty: &Type<'u>| types.shape(*ty).model.is_some_and(|model| model.moves_elements);
            types.reachable(node.ty()).iter().any(moves_elements)
                || self.context.model(callee, form.object_type(), form.arity()).is_some_and(|model| {
                    let result = callee.ty().result();
                    let moves_from_range =
                        model.moves.iter().flat_map(|flow| &flow.sources).any(|it| it.reach == Reach::Pointee);
                    (model.casts && result.is_rvalue_reference() && result.referent().is_some_and(Type::is_const))
                        || (moves_from_range && form.arguments.iter().any(|argument| leads_to_const(argument.ty())))
                })
        })
    }
}
