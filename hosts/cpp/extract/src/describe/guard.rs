//! Hidden text: code that the tree doesn't show, or that another build has otherwise. It may read, change and keep all
//! that it can reach, and call whatever it names.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use sysm_base::{Reason, Span};
use sysm_facts::{Hint, Op, OwnershipFact, Pointer, SiteId};

use super::Describer;
use super::value::Value;
use crate::describe::skim::mentions;
use crate::tree::text::{Hidden, HiddenUses, Kind, Token};
use crate::tree::types::is_closure;
use crate::tree::unread::Unread;
use crate::tree::{Cursor, Node, Type};

impl<'u> Describer<'_, 'u> {
    /// Makes unknown all that hidden text can reach.
    pub(super) fn guard_against_hidden_code(&mut self) {
        let (text, span, mut hidden) = (self.text.clone(), self.span, Vec::<(Value, Type<'u>)>::new());
        let mut stretches = Vec::new();
        // Other builds of a library are not the project's concern.
        if !self.subject.is_in_system_header() {
            let uses = HiddenUses::of(&text, self.context.macros(), span, &self.visited_names);
            self.has_unknown_control_flow |= uses.affects_everything;
            self.has_unknown_code |= uses.has_unknown_code;
            let unread = self.unread_stretches(&uses);
            stretches =
                [&unread[..], &self.statements_with_other_types(), &self.varying_declarations(&uses.groups)].concat();
            uses.unvisited_methods.iter().for_each(|name| self.context.add_trait(Unread::Calls(name)));
            let words = self.words_of(&stretches);
            for (&variable, &value) in &self.variables {
                let hides = |mention: &Hidden| match mention {
                    Hidden::Anywhere => true,
                    Hidden::InGroup(group) => !group.covers(self.name_of(variable)),
                };
                let name = variable.name();
                if words.contains(&name)
                    || uses.may_paste(&name)
                    || uses.names.get(&*name).is_some_and(|mentions| mentions.iter().any(hides))
                {
                    hidden.push((value, variable.ty()));
                }
            }
            stretches.extend(&uses.groups);
            if let Some((this, class)) = self.this.zip(self.enclosing_class())
                && !stretches.is_empty()
            {
                let (words, members) = (self.words_of(&stretches), self.context.member_names(class));
                if words.contains("this") || members.iter().any(|name| words.contains(name) || uses.may_paste(name)) {
                    hidden.push((this, class));
                }
            }
            // Whether a branch is compiled by no unit is only known once all are linked.
            self.add_mentions(if self.has_unknown_code { std::slice::from_ref(&span) } else { &unread });
        }
        if self.has_unknown_code {
            hidden.extend(self.variables.iter().map(|(variable, &value)| (value, variable.ty())));
        }
        self.hold_sites_back(&hidden, &stretches);
        for payload in hidden.iter().flat_map(|&(_, ty)| self.context.payloads(ty)) {
            self.context.add_pointee_fact(payload, OwnershipFact::Noticed);
        }
        let mut hidden = Vec::from_iter(hidden.into_iter().filter_map(|(value, _)| value.at()));
        if self.has_unknown_code {
            hidden.extend(self.this.and_then(Value::at));
            hidden.extend((0..self.facts.function().slots as u32).map(Pointer));
        }
        if !stretches.is_empty() {
            self.body.is_getter = false;
            self.change_anything(span);
        }
        hidden.sort();
        hidden.into_iter().for_each(|at| self.push(Op::Unknown { at }, span));
    }

    /// The hidden text that is no branch of an `#if`.
    fn unread_stretches(&self, uses: &HiddenUses<'_>) -> Vec<Span> {
        let (context, class) = (self.context, self.this.and(self.enclosing_class()));
        // Only a variable that may lead to an object matters here, and a constant may be the length of an array.
        let leading = self.variables.keys().filter(|variable| !variable.ty().is_non_pointer_scalar());
        let variables = FxHashSet::from_iter(leading.map(|variable| variable.name()));
        let is_use = |word: &str| {
            variables.contains(word)
                || context.index.usable_names.contains(word)
                || class.is_some_and(|it| context.member_names(it).contains(word))
        };
        let is_grouped = |span: Span| uses.groups.iter().any(|group| group.covers(span));
        let unvisited = uses.unvisited.iter().filter(|&&(word, span)| is_use(word) && !is_grouped(span));
        // A macro with no arguments may stand for a type or a function, and so do anything with what is around it.
        let widened = |&span: &Span| {
            if self.text.within(span).len() == 1 { self.statement_with(span).unwrap_or(span) } else { span }
        };
        // A branch that has no statement here isn't compiled.
        let invocations =
            uses.invocations.iter().filter(|&&span| !is_grouped(span) || self.statement_around(span).is_some());
        self.skipped_heads
            .iter()
            .copied()
            .chain(unvisited.map(|&(_, span)| span))
            .chain(invocations.map(widened))
            .chain(self.statements_with(&|node| context.may_wrap_in_list(node)))
            .collect()
    }

    /// The parameters, if their text varies, and each statement that has a branch within it.
    fn varying_declarations(&self, groups: &[Span]) -> Vec<Span> {
        let mut stretches = Vec::from_iter(groups.iter().filter_map(|&group| self.statement_with(group)));
        let start = self.span_of(self.subject).start.min(self.span.start);
        let has_directive =
            self.text.within(Span::new(start, self.span.start)).iter().any(|token| token.kind == Kind::Directive);
        let parameters = self.subject.parameters().into_iter().map(|parameter| self.span_of(&parameter));
        stretches.extend(parameters.filter(|&span| has_directive || self.varies_between_builds(span)));
        stretches
    }

    fn statements_with_other_types(&self) -> Vec<Span> {
        if self.enclosing_class().and_then(Type::declaration).is_some_and(|class| self.context.has_other_base(class)) {
            return vec![self.span];
        }
        let class = self.enclosing_class();
        self.statements_with(&|node| {
            self.context.names_other_type(node) || self.context.names_other_member(node, class)
        })
    }

    fn statements_with(&self, has: &dyn Fn(&Node<'u>) -> bool) -> Vec<Span> {
        let mut statements = Vec::new();
        self.subject.walk(&mut |node| {
            if has(node) && self.span.covers(self.span_of(node)) {
                statements.push(self.statement_around(self.span_of(node)).unwrap_or(self.span));
            }
        });
        statements
    }

    /// The statement that `span` lies in, or that it begins in another build, as a `static` would.
    fn statement_with(&self, span: Span) -> Option<Span> {
        let is_code = |token: &&Token| token.kind != Kind::Directive;
        self.statement_around(span).or_else(|| {
            self.text.within(span).iter().rfind(is_code).filter(|last| last.kind == Kind::Word)?;
            self.statement_around(self.text.from(span.end).iter().find(is_code)?.span)
        })
    }

    fn statement_around(&self, span: Span) -> Option<Span> {
        let statements = self.facts.function().statements.iter().map(|&(_, statement)| statement);
        statements.filter(|statement| statement.start <= span.start && span.start < statement.end).reduce(Span::to)
    }

    /// The names in these stretches, and in the macros that they use.
    fn words_of(&self, stretches: &[Span]) -> FxHashSet<String> {
        let mut words = FxHashSet::default();
        for tokens in stretches.iter().map(|&stretch| self.text.within(stretch)) {
            for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
                let word = self.text.of(token);
                if index == 0 || !matches!(self.text.of(&tokens[index - 1]), "." | "->") {
                    words.insert(word.into());
                }
                words.extend(
                    self.context
                        .macros()
                        .expansion(word)
                        .into_iter()
                        .flat_map(|(brought, _)| brought)
                        .map(String::from),
                );
            }
        }
        words
    }

    fn add_mentions(&self, stretches: &[Span]) {
        let macros = self.context.macros();
        for &stretch in stretches {
            self.context.facts.borrow_mut().traits.extend(mentions(&self.text, stretch));
            for word in self.text.words(stretch) {
                for brought in
                    macros.expansion(word).into_iter().flat_map(|(brought, _)| brought).chain(macros.members(word))
                {
                    self.context.add_trait(Unread::Names(brought));
                    self.context.add_trait(Unread::Calls(brought));
                }
            }
        }
    }

    /// The class of `this`, which for a lambda is that of the method around it.
    pub(super) fn enclosing_class(&self) -> Option<Type<'u>> {
        let mut scopes = std::iter::successors(self.subject.parent(), |scope| scope.parent());
        scopes.find(|scope| scope.is_class() && !is_closure(*scope)).map(Cursor::ty)
    }

    /// Hidden text has no place among the operations, so no proof may rest on what runs when.
    fn hold_sites_back(&mut self, hidden: &[(Value, Type<'u>)], stretches: &[Span]) {
        let variables = self.variables.keys().filter(|_| !self.body.sites.is_empty());
        let mut replaceable =
            BTreeSet::from_iter(variables.flat_map(|&variable| self.context.replaceable_types(variable)));
        let fallbacks =
            stretches.iter().flat_map(|&it| self.text.words(it)).filter(|it| self.context.macros().is_fallback(it));
        replaceable.extend(fallbacks.map(|name| Unread::Redefines(name).symbol()));
        // A skipped head changes the world where it stands, which is all that a reference has to know.
        let is_placed = stretches.iter().all(|&stretch| self.skipped_heads.iter().any(|head| head.covers(stretch)));
        for site in (0..self.body.sites.len() as u32).map(SiteId) {
            let subject = self.subjects.iter().find(|(own, _)| *own == site).map(|&(_, subject)| subject);
            let is_named =
                subject.is_some() && !self.has_unknown_code && hidden.iter().any(|(value, _)| value.owner == subject);
            let scope = subject
                .filter(|_| !stretches.is_empty())
                .map(|it| self.scope_of(self.facts.function().variable(it).span));
            let is_near =
                scope.is_some_and(|scope| stretches.iter().any(|it| it.start < scope.end && scope.start < it.end));
            let is_reference = self.body.sites[site.index()].reference.is_some();
            let facts = self.facts.site_mut(site);
            replaceable.iter().for_each(|&name| facts.hold_back_if([name], Reason::Hidden));
            if is_named
                || (is_reference && !is_placed)
                || (!stretches.is_empty() && facts.is_refilled_unobserved && subject.is_none())
            {
                facts.hold_back(Reason::Hidden);
            }
            facts.is_refilled_unobserved &= stretches.is_empty() || subject.is_none();
            facts.is_described_to_its_end = subject.is_some() && !is_near;
        }
    }

    /// From a variable's name to the end of its block. For a parameter, that is all of the function.
    fn scope_of(&self, name: Span) -> Span {
        let mut depth = 0;
        let closes = |token: &&Token| {
            depth += i32::from(self.text.of(token) == "{") - i32::from(self.text.of(token) == "}");
            depth < 0
        };
        let rest = Span::new(name.start.min(self.span.end), self.span.end);
        Span::new(rest.start, self.text.within(rest).iter().find(closes).map_or(rest.end, |close| close.span.end))
    }

    /// Whether what begins at `span` is in a branch of this function's, or in a macro that varies.
    pub(super) fn is_in_varying_text(&self, span: Span) -> bool {
        if self.subject.is_in_system_header() {
            return false;
        }
        let (at, macros) = (Span::at(span.start), self.context.macros());
        let is_branch =
            self.text.branches().iter().any(|branch| self.span.covers(branch.span) && branch.span.covers(at));
        let mut before = self.text.phrase_around(span.start).iter().take_while(|token| token.span.start <= span.start);
        is_branch || before.any(|token| macros.has_other_code(self.text.of(token)))
    }

    /// Another build's code in `span` may throw, which matters where that leads to a handler or a destructor.
    pub(super) fn may_throw_in_other_build(&mut self, span: Span) {
        if self.is_wanted && self.lifetimes.has_landing_pad() && self.varies_between_builds(span) {
            let onward = self.facts.label();
            self.facts.branch(onward);
            self.push(Op::Hint(Hint::OtherBuild), span);
            self.throw();
            self.facts.place(onward);
        }
    }

    /// Whether another build may have other code here.
    pub(super) fn varies_between_builds(&self, span: Span) -> bool {
        self.text
            .within(span)
            .iter()
            .any(|token| token.kind == Kind::Directive || self.context.macros().has_other_code(self.text.of(token)))
    }
}
