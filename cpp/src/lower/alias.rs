//! Copies that could be `const&`: local variables, loop variables and parameters that are only read.
//!
//! Such a variable gets a site of its own, and everything that may change its source severs it if
//! that site is chosen. The analysis and the prover then decide as for any alias: the site is safe
//! exactly when no use of the variable follows a severing.

use clang_sys::*;
use sysm_calculus::flow::{Bid, Effect, Site, SiteId};
use sysm_calculus::{Edit, Span};

use super::Lowering;
use super::copy::Copied;
use super::memory::{Fit, HIDDEN, Loc, Locs, WORLD, outside};
use crate::clang::{Cursor, Node, Type};
use crate::reason::Reason;
use crate::text::Kind;
use crate::types::{Family, members};

pub(super) struct Alias<'u> {
    /// Its index among the walk's copies.
    pub copy: usize,
    pub site: SiteId,
    pub root: usize,
    pub ty: Type<'u>,
    pub source: Locs,
    /// The copy that it is initialised by.
    pub made_by: Option<SiteId>,
    pub edits: Vec<Edit>,
}

impl<'c, 'u> Lowering<'c, 'u> {
    /// A variable that is the only one of its statement, and has just been initialised.
    pub(super) fn consider_local(&mut self, variable: &Node<'u>, root: usize, initialiser: &Node<'u>) {
        let Some((construction, source, made_by)) = self.walk.last_copy.take() else { return };
        if std::ptr::eq(construction, initialiser.unwrapped()) && !source.is_empty() {
            self.consider(variable.cursor, root, source, made_by, self.reference_edits(variable.cursor));
        }
    }

    pub(super) fn consider_parameter(&mut self, parameter: &Node<'u>, position: usize, root: usize) {
        if self.context.refs && parameter.ty().is_class() && !parameter.ty().is_plain_data() {
            let edit = |declaration: Cursor<'u>| {
                let parameters = declaration.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl);
                self.reference_edits(parameters.into_iter().nth(position)?)
            };
            let is_agreed = |_: &_| self.context.callers().allow_reference(self.function.cursor, position);
            let edits = self
                .own_declarations()
                .filter(is_agreed)
                .and_then(|all| all.into_iter().map(edit).collect::<Option<Vec<_>>>());
            self.consider(parameter.cursor, root, outside(WORLD), None, edits.map(|edits| edits.concat()));
        }
    }

    /// Every declaration of this function, provided that nothing but calls in this file depends on its type.
    fn own_declarations(&self) -> Option<Vec<Cursor<'u>>> {
        let (function, context) = (self.function.cursor, self.context);
        let (name, scope) = (function.name(), function.parent()?);
        let is_here =
            |declaration: &Cursor<'u>| self.is_spelled_out(declaration) && Some(self.file) == context.source_file;
        let is_private = scope.is_class()
            || function.has_internal_linkage()
            || (context.is_whole_program && !context.index().named("main").is_empty());
        let is_plain = matches!(function.kind(), CXCursor_FunctionDecl | CXCursor_CXXMethod)
            && !function.is_virtual()
            && !name.starts_with("operator");
        let mut namesakes = if scope.is_class() { members(scope) } else { context.index().named(&name) };
        namesakes.retain(|other| other.name() == name);
        if !namesakes.contains(&function) {
            namesakes.push(function);
        }
        let is_alone = namesakes.iter().all(|other| other.canonical() == function.canonical() && is_here(other));
        (is_private
            && is_plain
            && is_alone
            && is_here(&function.canonical())
            && self.is_only_called(&name)
            && !self.has_rival(&name, scope))
        .then_some(namesakes)
    }

    fn is_only_called(&self, name: &str) -> bool {
        self.text.tokens.windows(2).all(|pair| match pair[0].kind {
            Kind::Directive => !self.text.of(&pair[0]).contains(name),
            _ if self.text.of(&pair[0]) != name => true,
            _ => self.text.of(&pair[1]) == "(" && self.context.callers().resolved.contains(&pair[0].span.start),
        })
    }

    /// With another type the function might override a base's, or lose its calls to a template of the library's.
    fn has_rival(&self, name: &str, scope: Cursor<'u>) -> bool {
        if scope.is_class() {
            self.context.types.shape(scope.ty()).bases.iter().any(|&base| self.context.declares(base, &[name]))
        } else {
            self.context.callers().library_templates.contains(name)
        }
    }

    /// The insertions that make a declaration of the form `T name` a `const T& name`.
    fn reference_edits(&self, variable: Cursor<'u>) -> Option<Vec<Edit>> {
        let span = self.span_of(&variable);
        let name = variable.location().filter(|_| self.is_spelled_out(&variable))?.offset;
        let tokens = self.text.within(Span::new(span.start, if variable.name().is_empty() { span.end } else { name }));
        let is_simple = tokens
            .iter()
            .all(|token| token.kind != Kind::Directive && !matches!(self.text.of(token), "(" | "[" | "=" | "&" | "&&"));
        let last = tokens.last().filter(|last| is_simple && (last.kind == Kind::Word || self.text.of(last) == ">"))?;
        let constant = (!variable.ty().is_const()).then(|| Edit::new(Span::at(span.start), "const "));
        Some(constant.into_iter().chain([Edit::new(Span::at(last.span.end), "&")]).collect())
    }

    fn consider(
        &mut self,
        variable: Cursor<'u>,
        root: usize,
        mut source: Locs,
        made_by: Option<SiteId>,
        edits: Option<Vec<Edit>>,
    ) {
        let (ty, types, span) = (variable.ty(), &self.context.types, self.memory.roots[root].declared);
        let facts = types.facts(ty);
        // A copy of a polymorphic object slices it, and a `mutable` field changes even where it is const.
        let is_copyable =
            !types.has_part(ty, &[Family::Unique]) && !types.is_polymorphic(ty) && !types.has_mutable_field(ty);
        let is_generic = self.context.index().instantiated.contains(&self.function.cursor)
            || self.text.words(self.span).any(|word| matches!(word, "decltype" | "typeof" | "__typeof__" | "typeid"));
        let is_worth_it = types.has_part(ty, &[Family::Owner]);
        let Some(edits) =
            edits.filter(|_| is_copyable && is_worth_it && !is_generic && !facts.shares && !ty.is_volatile())
        else {
            return;
        };
        // The source may become an alias itself.
        for earlier in &self.walk.aliases {
            if source.iter().any(|&loc| self.memory.root_of(loc) == earlier.root) {
                source.extend(&earlier.source);
            }
        }
        let choice = self.walk.graph.variable(&format!("<{} as const&>", variable.name()));
        self.walk.graph.supply_on_entry(choice);
        self.walk.graph.push(Effect::Supply, choice, span);
        let site = self.walk.graph.take(Site::new(choice, span, Bid::Copy));
        let is_fixed = self.text.pragmas.keeps(span.start) || self.walk.opaque > 0 || !self.memory.roots[root].is_owned;
        let reasons = Vec::from_iter(is_fixed.then_some(Reason::Kept));
        self.walk.aliases.push(Alias { copy: self.walk.copies.len(), site, root, ty, source, made_by, edits });
        self.walk.copies.push(Copied {
            site,
            place: self.memory.roots[root].place,
            reasons,
            named: variable,
            is_capture: false,
        });
    }

    /// The objects `at` may change here. Where their type is known, they can overlap only a type that it is part of or has.
    pub(super) fn change(&mut self, at: &Locs, ty: Option<Type<'u>>, span: Span) {
        if !self.context.refs {
            return;
        }
        let is_exposed = |locs: &Locs| locs.iter().any(|&loc| self.memory.is_exposed(loc));
        // What a smart pointer owns may have been known elsewhere before it came here.
        let adopts = |loc: &Loc| {
            self.memory.places[loc.place]
                .ty
                .is_some_and(|ty| self.context.types.has_part(ty, &[Family::Unique, Family::Shared]))
        };
        let is_outside = is_exposed(at) || at.iter().any(adopts);
        let mut severed = Vec::new();
        for alias in self.walk.aliases.iter().filter(|alias| self.walk.scope.contains(&alias.root)) {
            let overlaps = at.iter().any(|loc| {
                self.memory.root_of(*loc) > HIDDEN
                    && alias.source.iter().any(|source| self.memory.overlap(loc.place, source.place))
            });
            if at.iter().any(|&loc| self.memory.root_of(loc) == alias.root) {
                self.walk.copies[alias.copy].reasons.push(Reason::Changed);
            } else if overlaps
                || (is_outside
                    && is_exposed(&alias.source)
                    && ty.is_none_or(|ty| self.context.types.may_overlap(ty, alias.ty)))
            {
                severed.push((alias.site, self.memory.roots[alias.root].place));
            }
        }
        if is_outside && !self.walk.changed_outside.contains(&ty) {
            self.walk.changed_outside.push(ty);
        }
        for (site, place) in severed {
            let place = self.place_id(place);
            self.walk.graph.push(Effect::SeverIfMoved(site), place, span);
        }
    }

    /// Code runs that may change anything but this function's own variables.
    pub(super) fn change_anything(&mut self, span: Span) {
        self.change(&outside(WORLD), None, span);
    }

    /// The source is moved from if this copy of it becomes a move.
    pub(super) fn may_be_emptied(&mut self, place: usize, span: Span) {
        let is_source = |alias: &&Alias<'u>| {
            self.walk.scope.contains(&alias.root)
                && alias.source.iter().any(|source| self.memory.overlap(place, source.place))
        };
        let severed: Vec<_> = self
            .walk
            .aliases
            .iter()
            .filter(is_source)
            .map(|alias| (alias.site, self.memory.roots[alias.root].place))
            .collect();
        for (site, place) in severed {
            let place = self.place_id(place);
            self.walk.graph.push(Effect::SeverIfMoved(site), place, span);
        }
    }

    /// Whether the source may be an element that has passed to another owner, whose changes then reach it.
    pub(super) fn may_be_adrift(&self, alias: &Alias<'u>) -> bool {
        let (memory, types) = (&self.memory, &self.context.types);
        memory.relocated.iter().any(|&(place, ty)| {
            let is_exposed = memory.is_exposed(Loc { place, fit: Fit::Whole });
            let may_be_within = |source: &Loc| {
                source.fit == Fit::Inside
                    && (memory.overlap(place, source.place) || (is_exposed && memory.is_exposed(*source)))
            };
            (types.may_trade_elements(ty, ty) || types.has_part(ty, &[Family::Unique]))
                && types.may_overlap(ty, alias.ty)
                && alias.source.iter().any(may_be_within)
        })
    }
}
