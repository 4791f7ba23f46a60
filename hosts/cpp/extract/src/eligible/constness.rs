//! Moves from a variable that is declared `const`. Their edit deletes the keyword too:
//!
//! ```cpp
//! const std::string name = read();  // std::string name = read();
//! names.push_back(name);            // names.push_back(std::move(name));
//! ```
//!
//! That affects every other use of the variable. Most that would call another overload are caught when the edit is
//! compiled. This file deals with the rest:
//!
//! - A use whose calls the tree doesn't show keeps the `const`. See [`Constants::keep`].
//! - So does a function that asks for a type, or that has a `std::move` of something const that isn't a whole variable.
//! - `std::move(name)`, `return name` and `throw name` start to move by themselves, so each has to be a proved site.

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_base::{Reason, Span};
use sysm_facts::{Builder, Object, SiteId, Storage};
use sysm_models::{Kind, Reach};

use crate::body::{MoveForm, SiteText};
use crate::spell;
use crate::tree::{Body, CallForm, Cursor, Node, Tree, Type};

/// The variables of one function that might lose their `const`.
#[derive(Default)]
pub(crate) struct Constants(FxHashMap<Object, Constant>);

#[derive(Default)]
struct Constant {
    /// The keyword, with the space on one side of it.
    keyword: Span,
    is_kept: bool,
    /// The sites that move from it.
    sites: Vec<SiteId>,
    /// Its name in each `return` and `throw`.
    results: Vec<Span>,
    /// Those where it is the whole operand, which need no `std::move`.
    bare_results: Vec<Span>,
    /// The sites at which the text already has a `std::move`.
    casts: Vec<SiteId>,
}

impl Constants {
    /// `variable` has its declaration to itself. For a reference, `object` stands for what it names.
    pub(super) fn add<'u>(&mut self, body: &Body<'_, 'u>, variable: Cursor<'u>, object: Object) {
        let ty = variable.ty().referent().unwrap_or(variable.ty());
        if ty.is_const()
            && !ty.is_volatile()
            && body.types.is_cheaper_to_move(ty)
            && !is_slight(body, variable)
            && let Some(keyword) = spell::const_keyword(body, variable)
        {
            self.0.insert(object, Constant { keyword, ..Constant::default() });
        }
    }

    /// A use of `variable` may select overloads by its `const`, and the tree doesn't show which.
    pub fn keep(&mut self, variable: Option<Object>) {
        if let Some(constant) = variable.and_then(|variable| self.0.get_mut(&variable)) {
            constant.is_kept = true;
        }
    }

    /// `result` is returned or thrown. `object_of` gives the object of each of the function's own variables.
    pub fn note_result<'u>(
        &mut self,
        body: &Body<'_, 'u>,
        result: &Node<'u>,
        object_of: impl Fn(Cursor<'u>) -> Option<Object>,
    ) {
        let name = without_constructions(result);
        let Some(constant) = name.named().and_then(object_of).and_then(|object| self.0.get_mut(&object)) else {
            return;
        };
        let words = body.text.words(body.span_of(result)).filter(|word| !matches!(*word, "(" | ")"));
        constant.results.push(body.span_of(name));
        constant.bare_results.extend((words.count() == 1).then(|| body.span_of(name)));
    }

    /// Whether `node` is a `std::move` of all of `variable`, which might lose its `const`.
    pub fn is_cast<'u>(&self, tree: &Tree<'u>, variable: Option<Object>, node: &Node<'u>) -> bool {
        variable.is_some_and(|it| self.0.contains_key(&it)) && cast_variable(tree, node).is_some()
    }

    /// The copy at `site` is of such a `std::move`.
    pub fn note_cast(&mut self, variable: Option<Object>, site: SiteId) {
        if let Some(constant) = variable.and_then(|variable| self.0.get_mut(&variable)) {
            constant.casts.push(site);
        }
    }

    /// `site` moves from `variable`. Gives the keyword that it has to delete, if it can.
    pub(super) fn add_site(&mut self, variable: Object, site: SiteId) -> Option<Span> {
        let constant = self.0.get_mut(&variable)?;
        constant.sites.push(site);
        Some(constant.keyword)
    }

    /// Settles each site, once all the uses are known.
    pub(super) fn finish<'u>(&self, body: &Body<'_, 'u>, facts: &mut Builder, texts: &mut [SiteText]) {
        for (&variable, constant) in self.0.iter().filter(|(_, constant)| !constant.sites.is_empty()) {
            let is_result = |site: &SiteId| constant.results.contains(&facts.function().sites[site.index()].span);
            let result_sites = Vec::from_iter(constant.sites.iter().copied().filter(is_result));
            let has_unproved_result = result_sites.len() != constant.results.len();
            let own = facts.function().variable(variable).span;
            let is_proved = |cast: &Node<'u>| {
                let is_site = |site: &SiteId| body.span_of(cast).covers(facts.function().sites[site.index()].span);
                cast_variable(body.tree, cast)
                    .is_some_and(|it| body.name_of(it) != own || constant.casts.iter().any(is_site))
            };
            let is_kept = constant.is_kept
                || has_unproved_result
                || body.has_generic_code()
                || body.subject.any(&|node| is_move_from_const(body.tree, node) && !is_proved(node));
            // The compiler elides the copy (NRVO) of a local variable, if the function returns no other value.
            let is_elided = facts.function().variable(variable).storage != Storage::Given
                && result_sites.len() == body.subject.count(|node| node.kind() == CXCursor_ReturnStmt);
            for &id in &constant.sites {
                let (site, text) = (facts.site_mut(id), &mut texts[id.index()]);
                site.needs.extend(result_sites.iter().chain(&constant.casts).filter(|&&other| other != id));
                if is_kept {
                    site.hold_back(Reason::Const);
                }
                if constant.bare_results.contains(&site.span) {
                    (text.form, text.is_hidden) = (MoveForm::Implied, is_elided);
                } else if constant.casts.contains(&id) {
                    text.form = MoveForm::Implied;
                }
            }
        }
    }
}

/// Whether a copy of the constant `variable` certainly allocates nothing, and so isn't worth its `const`.
fn is_slight<'u>(body: &Body<'_, 'u>, variable: Cursor<'u>) -> bool {
    /// Every standard library keeps this many bytes within the string.
    const SHORT_STRING: u32 = 16;
    let (types, ty) = (body.types, variable.ty());
    let may_allocate = |&part: &Type<'u>| types.is_any(part, &[Kind::Text, Kind::Container, Kind::Erased]);
    let is_short = |value: Node<'u>| {
        let source = without_constructions(&value);
        source.kind() == CXCursor_StringLiteral && source.ty().size().is_some_and(|size| size <= SHORT_STRING)
    };
    (!types.traits(ty).is_custom() && !types.traits(ty).direct_parts.iter().any(may_allocate))
        || (body.is_string(ty) && variable.initialiser().map(Node::new).is_some_and(is_short))
}

/// The expression that `result` is made from by copies and converting constructors.
fn without_constructions<'n, 'u>(result: &'n Node<'u>) -> &'n Node<'u> {
    let node = result.unwrapped();
    let is_construction = CallForm::of_call(node).is_some_and(|form| form.function.is_none())
        && node.referenced().is_none_or(|callee| callee.is_constructor());
    node.expressions().next().filter(|_| is_construction).map_or(node, without_constructions)
}

/// The variable of an object type that `node` casts to a const rvalue.
fn cast_variable<'u>(tree: &Tree<'u>, node: &Node<'u>) -> Option<Cursor<'u>> {
    let (callee, form) = CallForm::of_direct_call(node)?;
    let [operand] = form.arguments[..] else { return None };
    let variable =
        operand.unwrapped().named().filter(|it| matches!(it.kind(), CXCursor_VarDecl | CXCursor_ParmDecl))?;
    // `std::forward<const T>` would stay const.
    let is_move = callee.name() == "move" && tree.model_of_call(&form).is_some_and(|model| model.casts);
    (is_move && variable.ty().is_class() && variable.ty().is_const()).then_some(variable)
}

/// Whether `code` asks to move from something const, which would become a true move without the `const`.
pub(super) fn moves_from_const<'u>(tree: &Tree<'u>, code: &Node<'u>) -> bool {
    code.any(&|node| is_move_from_const(tree, node))
}

fn is_move_from_const<'u>(tree: &Tree<'u>, node: &Node<'u>) -> bool {
    let types = &tree.types;
    let leads_to_const = |ty: Type<'u>| {
        let pointees = types.reachable(ty).iter().flat_map(|&ty| types.shape(ty).pointees.clone()).collect::<Vec<_>>();
        // Not every library's iterators show that in their template arguments.
        !ty.remove_cvref().is_pointer() || pointees.into_iter().any(Type::is_const)
    };
    let Some((callee, form)) = CallForm::of_direct_call(node) else { return false };
    let moves_elements = |ty: &Type<'u>| types.shape(*ty).moves_elements();
    types.reachable(node.ty()).iter().any(moves_elements)
        || tree.model_of_call(&form).is_some_and(|model| {
            let result = callee.ty().result();
            let moves_from_range =
                model.moves.iter().flat_map(|flow| &flow.sources).any(|it| it.reach == Reach::Pointee);
            (model.casts && result.is_rvalue_reference() && result.is_const_reference())
                || (moves_from_range && form.arguments.iter().any(|argument| leads_to_const(argument.ty())))
        })
}
