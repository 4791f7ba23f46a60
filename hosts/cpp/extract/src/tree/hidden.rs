//! Hidden text: code that the tree doesn't show, or that another build has otherwise. It may read, change and keep all
//! that it can reach, and call whatever it names.

use std::ops::Deref;

use rustc_hash::FxHashSet;
use sysm_base::Span;
use sysm_facts::Symbol;

use crate::tree::{Body, Cursor, HiddenUse, HiddenUses, Node, Token, TokenKind, Type, Unread, mentions};

/// What a walk over a function has come across.
pub(crate) struct Walk<'w, 'u> {
    pub body: &'w Body<'w, 'u>,
    pub variables: Vec<Cursor<'u>>,
    /// The class of `this`, if it has one.
    pub this: Option<Type<'u>>,
    pub statements: Vec<Span>,
    /// The offsets of the names that it has visited.
    pub visited_names: &'w FxHashSet<u32>,
    /// The statements in the heads of loops and switches that libclang skips.
    pub skipped_heads: &'w [Span],
    /// Some code isn't in the tree, and may use any variable.
    pub has_unknown_code: bool,
}

/// What such a walk has missed.
#[derive(Default)]
pub(crate) struct HiddenCode<'u> {
    pub stretches: Vec<Span>,
    /// The variables that it may name.
    pub variables: Vec<Cursor<'u>>,
    /// The class of `this`, if it may use that.
    pub this: Option<Type<'u>>,
    /// What it may call, as traits of the unit.
    pub traits: Vec<Symbol>,
    pub may_jump: bool,
    pub may_use_any_variable: bool,
}

impl<'w, 'u> Deref for Walk<'w, 'u> {
    type Target = Body<'w, 'u>;

    fn deref(&self) -> &Self::Target {
        self.body
    }
}

impl<'u> Walk<'_, 'u> {
    pub fn missed(&self) -> HiddenCode<'u> {
        // Other builds of a library are not the project's concern.
        if self.subject.is_in_system_header() {
            return HiddenCode { may_use_any_variable: self.has_unknown_code, ..HiddenCode::default() };
        }
        let uses = HiddenUses::of(&self.text, self.tree.macros(), self.span, self.visited_names);
        let unread = self.unread_stretches(&uses);
        let mut stretches =
            [&unread[..], &self.statements_with_other_types(), &self.varying_declarations(&uses.groups)].concat();
        let words = self.words_of(&stretches);
        let is_named = |&variable: &Cursor<'u>| {
            let hides = |mention: &HiddenUse| match mention {
                HiddenUse::Anywhere => true,
                HiddenUse::InGroup(group) => !group.covers(self.name_of(variable)),
            };
            let name = variable.name();
            words.contains(&name)
                || uses.may_paste(&name)
                || uses.names.get(&*name).is_some_and(|it| it.iter().any(hides))
        };
        let variables = self.variables.iter().copied().filter(is_named).collect();
        stretches.extend(&uses.groups);
        let this = self.this.filter(|_| !stretches.is_empty()).filter(|&class| {
            let (words, members) = (self.words_of(&stretches), self.tree.member_names(class));
            words.contains("this") || members.iter().any(|name| words.contains(name) || uses.may_paste(name))
        });
        let may_use_any_variable = self.has_unknown_code || uses.has_unknown_code;
        // Whether a branch is compiled by no unit is only known once all are linked.
        let mut traits = self.traits_of(if may_use_any_variable { std::slice::from_ref(&self.span) } else { &unread });
        traits.extend(
            uses.unvisited_methods
                .iter()
                .flat_map(|name| [Unread::Calls(name), Unread::Pins(name)])
                .map(Unread::symbol),
        );
        HiddenCode { stretches, variables, this, traits, may_jump: uses.affects_everything, may_use_any_variable }
    }

    fn traits_of(&self, stretches: &[Span]) -> Vec<Symbol> {
        let (macros, words) = (self.tree.macros(), stretches.iter().flat_map(|&stretch| self.text.words(stretch)));
        let brought = words.flat_map(|word| macros.words(word).chain(macros.members(word)));
        let brought =
            brought.flat_map(|word| [Unread::Names(word), Unread::Calls(word), Unread::Pins(word)]).map(Unread::symbol);
        stretches.iter().flat_map(|&stretch| mentions(&self.text, stretch)).chain(brought).collect()
    }

    /// The hidden text that is no branch of an `#if`.
    fn unread_stretches(&self, uses: &HiddenUses<'_>) -> Vec<Span> {
        let (tree, class) = (self.tree, self.this);
        // Only a variable that may lead to an object matters here, and a constant may be the length of an array.
        let leading = self.variables.iter().filter(|variable| !variable.ty().is_non_pointer_scalar());
        let variables = FxHashSet::from_iter(leading.map(|variable| variable.name()));
        let is_use = |word: &str| {
            variables.contains(word)
                || tree.index.usable_names.contains(word)
                || class.is_some_and(|it| tree.member_names(it).contains(word))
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
        let spelled = self.skipped_heads.iter().copied().chain(unvisited.map(|&(_, span)| span));
        spelled
            .chain(invocations.map(widened))
            .chain(self.statements_with(&|node| tree.may_wrap_in_list(node)))
            .collect()
    }

    /// The parameters, if their text varies, and each statement that has a branch within it.
    fn varying_declarations(&self, groups: &[Span]) -> Vec<Span> {
        let mut stretches = Vec::from_iter(groups.iter().filter_map(|&group| self.statement_with(group)));
        let start = self.span_of(self.subject).start.min(self.span.start);
        let has_directive =
            self.text.within(Span::new(start, self.span.start)).iter().any(|token| token.kind == TokenKind::Directive);
        let parameters = self.subject.parameters().into_iter().map(|parameter| self.cursor_span(parameter));
        stretches.extend(parameters.filter(|&span| has_directive || self.varies_between_builds(span)));
        stretches
    }

    fn statements_with_other_types(&self) -> Vec<Span> {
        if self.enclosing_class().and_then(Type::declaration).is_some_and(|class| self.tree.has_other_base(class)) {
            return vec![self.span];
        }
        let class = self.enclosing_class();
        self.statements_with(&|node| self.tree.names_other_type(node) || self.tree.names_other_member(node, class))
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
        let is_code = |token: &&Token| token.kind != TokenKind::Directive;
        self.statement_around(span).or_else(|| {
            self.text.within(span).iter().rfind(is_code).filter(|last| last.kind == TokenKind::Word)?;
            self.statement_around(self.text.from(span.end).iter().find(is_code)?.span)
        })
    }

    fn statement_around(&self, span: Span) -> Option<Span> {
        let statements = self.statements.iter().copied();
        statements.filter(|statement| statement.start <= span.start && span.start < statement.end).reduce(Span::to)
    }

    /// The names in these stretches, and in the macros that they use.
    fn words_of(&self, stretches: &[Span]) -> FxHashSet<String> {
        let mut words = FxHashSet::default();
        for tokens in stretches.iter().map(|&stretch| self.text.within(stretch)) {
            for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
                let word = self.text.of(token);
                if index == 0 || !matches!(self.text.of(&tokens[index - 1]), "." | "->") {
                    words.insert(word.into());
                }
                words.extend(self.tree.macros().words(word).map(String::from));
            }
        }
        words
    }
}
