//! What the tokens of code that no unit compiles say that it may do, as the traits of [`Unread`].

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sysm_base::Span;
use sysm_facts::Symbol;

use crate::tree::text::calls::is_plain_call;
use crate::tree::{Declared, Entity, Text, TokenKind, Tree, Unread, is_name};
use crate::{is_c_source, is_header};

/// One file of a project, as far as its tokens tell.
#[derive(Default, Serialize, Deserialize)]
pub struct Skimmed {
    /// The traits of its code that no unit compiles.
    pub traits: FxHashSet<Symbol>,
    /// More of them, if it uses the program's headers. That is certain of a file of the program.
    pub traits_as_user: FxHashSet<Symbol>,
    /// More still, if the program has a header of the same name.
    pub traits_as_stand_in: Vec<Symbol>,
    /// For each macro and template: the traits by which unread code uses it, and those that it then has too.
    pub expansions: Vec<(Vec<Symbol>, Vec<Symbol>)>,
    /// The traits by which a file may use this one: it includes it, or names a class of it.
    pub offers: Vec<Symbol>,
}

impl Skimmed {
    /// A file of the program, in which no unit compiles these branches.
    pub fn built(path: &Path, bytes: &[u8], branches: &[Span]) -> Self {
        let (text, mut skimmed) = (Text::new(bytes), Skimmed::default());
        let declared = text.declared();
        for each in declared.iter().filter(|it| branches.iter().any(|branch| branch.covers(Span::at(it.offset)))) {
            let defines = matches!(each.entity, Entity::Function { .. }).then(|| Unread::Defines(each.scope, each.key));
            skimmed.traits.extend(defines.map(Unread::symbol).or(subclass_trait(each)));
        }
        skimmed.add_enclosures(&text);
        // Another build may include this file before one that only has a fallback for a macro.
        let certain =
            text.tokens.iter().filter(|it| it.kind == TokenKind::Directive && !text.is_conditional(it.span.start));
        let defined = certain.filter_map(|directive| text.defined_name(directive));
        skimmed.traits.extend(defined.map(|name| Unread::Redefines(name).symbol()));
        // C can call no function that takes or gives a class.
        if !is_c_source(path) {
            branches.iter().for_each(|&branch| skimmed.traits.extend(mentions(&text, branch)));
            skimmed.add_expansions(&text, &declared);
            skimmed.offers.extend(Skimmed::inclusion(path));
            let classes =
                declared.iter().filter(|it| is_header(path) && it.entity == Entity::Class && it.scope.is_empty());
            skimmed.offers.extend(classes.map(|class| Unread::Names(class.name).symbol()));
        }
        skimmed
    }

    /// A file that no unit compiles or includes.
    pub fn unbuilt(path: &Path, bytes: &[u8]) -> Self {
        let (text, mut skimmed) = (Text::new(bytes), Skimmed::default());
        let (declared, all) = (text.declared(), Span::new(0, bytes.len() as u32));
        for each in &declared {
            let Declared { scope, name, key, is_internal, .. } = *each;
            match each.entity {
                // A header may be included instead of one that was read.
                Entity::Function { has_body: true } if is_header(path) => {
                    skimmed.traits.extend([Unread::Defines(scope, key).symbol()])
                }
                Entity::Function { has_body: true } if !is_internal => {
                    skimmed.traits.extend([Unread::Exports(scope, key).symbol()])
                }
                Entity::Value | Entity::Class => skimmed.traits_as_stand_in.push(Unread::Replaces(name).symbol()),
                _ => skimmed.traits_as_user.extend(subclass_trait(each)),
            }
        }
        skimmed.add_own_macros(&text);
        skimmed.add_enclosures(&text);
        if !is_c_source(path) {
            // Any file can declare a function for itself.
            let calls =
                text.tokens.windows(2).filter(|pair| text.of(&pair[1]) == "(" || text.of(&pair[0]) == "operator");
            skimmed.traits.extend(calls.map(|pair| Unread::Declares(text.of(&pair[0])).symbol()));
            let words = Vec::from_iter(text.words(all));
            let others = (1..words.len()).filter(|&at| words[at] == "(" && !is_plain_call(&words, at - 1));
            skimmed.traits.extend(others.map(|at| Unread::Prototypes(words[at - 1]).symbol()));
            skimmed.traits_as_user.extend(mentions(&text, all));
            skimmed.traits_as_user.extend(text.includes(all).map(|(name, _)| Unread::Includes(name).symbol()));
            skimmed.offers.extend(Skimmed::inclusion(path));
        }
        skimmed
    }

    /// The trait of a file that includes one with the name of `path` within braces.
    pub fn enclosure(path: &Path) -> Option<Symbol> {
        Some(Unread::Encloses(path.file_name()?.to_str()?).symbol())
    }

    fn add_enclosures(&mut self, text: &Text) {
        let mut depth = 0;
        for token in &text.tokens {
            depth += i32::from(text.of(token) == "{") - i32::from(text.of(token) == "}");
            if depth > 0 && token.kind == TokenKind::Directive {
                self.traits.extend(text.includes(token.span).map(|(name, _)| Unread::Encloses(name).symbol()));
            }
        }
    }

    /// A macro may call, define or derive from whatever it is given.
    fn add_own_macros(&mut self, text: &Text) {
        let directives = text.tokens.iter().filter(|token| token.kind == TokenKind::Directive);
        let macros = FxHashSet::from_iter(directives.filter_map(|token| text.defined_name(token)));
        self.traits.extend(macros.iter().map(|name| Unread::Redefines(name).symbol()));
        for at in (0..text.tokens.len()).filter(|&at| macros.contains(text.of(&text.tokens[at]))) {
            let call = text.with_arguments(&text.tokens[at..]);
            let block = text.block_after(call);
            let words = Vec::from_iter(text.words(call));
            for name in words.windows(3).filter(|it| matches!(it, ["(" | ",", _, "," | ")"])).map(|it| it[1]) {
                self.traits_as_user.extend([Unread::Calls(name), Unread::Pins(name)].map(Unread::symbol));
                let made = block.map(|_| [Unread::Derives(name), Unread::Exports("", name)]);
                self.traits_as_user.extend(made.into_iter().flatten().map(Unread::symbol));
            }
            let class = block.filter(|block| text.from(block.end + 1).first().is_some_and(|it| text.of(it) == ";"));
            self.traits_as_user.extend(class.into_iter().flat_map(|class| methods(text, class)));
        }
    }

    /// The trait of a file that includes one with the name of `path`.
    fn inclusion(path: &Path) -> Option<Symbol> {
        Some(Unread::Includes(path.file_name()?.to_str()?).symbol())
    }

    fn add_expansions(&mut self, text: &Text, declared: &[Declared<'_>]) {
        let uses = |name: &str| [Unread::Names(name).symbol(), Unread::Calls(name).symbol()];
        for directive in text.tokens.iter().filter(|token| token.kind == TokenKind::Directive) {
            self.expansions
                .extend(text.defined_name(directive).map(|name| (uses(name).into(), mentions(text, directive.span))));
        }
        for (span, head) in text.templates() {
            let own = || declared.iter().filter(|it| span.covers(Span::at(it.offset)));
            let named = own().filter(|it| it.offset < head && !matches!(it.entity, Entity::Base | Entity::Overrider));
            // A class's member that is defined outside it has its class for a scope.
            let names = named.flat_map(|it| {
                uses(it.name).into_iter().chain(text.is_qualified(it.offset).then(|| uses(it.scope)[0]))
            });
            let traits = mentions(text, span).into_iter().chain(own().filter_map(subclass_trait));
            self.expansions.push((names.collect(), traits.collect()));
        }
    }
}

fn subclass_trait(declared: &Declared<'_>) -> Option<Symbol> {
    match declared.entity {
        Entity::Overrider => Some(Unread::Overrides(declared.name).symbol()),
        Entity::Base => Some(Unread::Derives(declared.name).symbol()),
        _ => None,
    }
}

/// The traits of `span` if it may be a part of a class, where each name before a `(` may be an overrider's.
fn methods(text: &Text, span: Span) -> impl Iterator<Item = Symbol> {
    let calls = text.within(span).windows(2).filter(|pair| text.of(&pair[1]) == "(");
    calls.map(|pair| Unread::Overrides(text.of(&pair[0])).symbol())
}

/// The traits of the names in `span`, those in its macros' definitions too.
pub(crate) fn mentions(text: &Text, span: Span) -> Vec<Symbol> {
    let mut words = Vec::new();
    for token in text.within(span) {
        match token.kind {
            TokenKind::Directive => words.extend(text.definition_words(token)),
            _ => words.push(text.of(token)),
        }
    }
    let mut traits = Vec::from_iter(words.contains(&"(").then(|| Unread::HasCalls.symbol()));

    for (index, &word) in words.iter().enumerate().filter(|(_, word)| is_name(word)) {
        let (before, after) = (index.checked_sub(1).map(|at| words[at]), words.get(index + 1).copied());
        let is_member = matches!(before, Some("." | "->"));
        traits.push(if is_member { Unread::Selects(word) } else { Unread::Names(word) }.symbol());
        if before == Some("::") || matches!(after, None | Some("(" | "<")) {
            traits.push(Unread::Calls(word).symbol());
        }
        if (!is_member || after == Some("(") || after == Some("<")) && !is_plain_call(&words, index) {
            traits.push(Unread::Pins(word).symbol());
        }
    }
    traits
}

impl Tree<'_> {
    /// The traits of the unit's code outside functions that the tree doesn't show.
    pub fn unread_traits(&self) -> Vec<Symbol> {
        let mut traits = Vec::new();
        self.add_template_variables(&mut traits);
        self.add_varying_invocations(&mut traits);
        traits
    }

    /// The initialiser of a template's variable may run for arguments that nothing here shows.
    fn add_template_variables(&self, traits: &mut Vec<Symbol>) {
        for &variable in &self.index.template_variables {
            let Some(((file, span), name)) = variable.extent().zip(variable.location()) else { continue };
            let text = self.text(file);
            let value = text.within(span).iter().find(|token| token.span.start > name.offset);
            let value = value.map_or(span, |token| Span::new(token.span.start, span.end));
            traits.extend(mentions(&text, value));
        }
    }

    /// Outside functions too, another build may keep the arguments that a macro drops here, or run the block that it
    /// makes a template of.
    fn add_varying_invocations(&self, traits: &mut Vec<Symbol>) {
        let macros = self.macros();
        for text in self.wanted.iter().map(|&file| self.text(file)) {
            if !text.tokens.windows(2).any(|pair| text.of(&pair[1]) == "(" && macros.has_other_code(text.of(&pair[0])))
            {
                continue;
            }
            let calls = text.declared().into_iter().filter(|it| matches!(it.entity, Entity::Function { .. }));
            for call in calls.filter(|it| macros.has_other_code(it.name)) {
                let head = text.with_arguments(text.from(call.offset));
                let block = text.block_after(head).filter(|_| macros.may_bring(call.name, &["template"]));
                let span = Span::new(call.offset + call.name.len() as u32, block.unwrap_or(head).end);
                traits.extend(mentions(&text, span).into_iter().chain(methods(&text, span)));
            }
        }
    }
}
