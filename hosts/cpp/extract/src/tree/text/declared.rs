//! What a file declares in any branch of any `#if`, as far as its tokens tell. This only ever holds an edit back.

use sysm_base::Span;

use crate::tree::{Text, Token, TokenKind, directive_words, is_name};

/// One name that is declared outside any function's body, or in a class there.
#[derive(Debug)]
pub(crate) struct Declared<'t> {
    pub name: &'t str,
    /// The class that it is a member of, or else the name that qualifies it, or nothing.
    pub scope: &'t str,
    /// Its name, or the first character of the sign of an operator.
    pub key: &'t str,
    pub offset: u32,
    pub entity: Entity,
    /// It is `static` or in an unnamed namespace.
    pub is_internal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entity {
    Function {
        has_body: bool,
    },
    /// A method of a class with bases, or any name in a macro's call there.
    Overrider,
    /// A name in the list of a class's bases.
    Base,
    Class,
    /// An alias, a variable or a field.
    Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope<'t> {
    Namespace { is_unnamed: bool },
    Class { name: &'t str, has_bases: bool },
    Block,
}

/// All that an `#else` takes back to how it was at its `#if`.
#[derive(Clone, Default)]
struct State<'t> {
    scopes: Vec<Scope<'t>>,
    /// The tokens of the current declaration, each with the number of brackets around it.
    head: Vec<(&'t Token, u32)>,
    depth: u32,
}

struct Scanner<'t> {
    text: &'t Text,
    state: State<'t>,
    found: Vec<Declared<'t>>,
}

impl Text {
    pub fn declared(&self) -> Vec<Declared<'_>> {
        let (mut scanner, mut saved) = (Scanner { text: self, state: State::default(), found: Vec::new() }, Vec::new());
        for token in &self.tokens {
            if token.kind != TokenKind::Directive {
                scanner.token(token);
                continue;
            }
            match directive_words(self.of(token)).first().copied() {
                Some("if" | "ifdef" | "ifndef") => saved.push(scanner.state.clone()),
                Some("else" | "elif" | "elifdef" | "elifndef") => {
                    scanner.declare(true);
                    scanner.state = saved.last().cloned().unwrap_or_default();
                }
                Some("endif") => drop(saved.pop()),
                _ => {}
            }
        }
        scanner.found
    }

    /// The text of each template, with the offset at which its head ends.
    pub fn templates(&self) -> Vec<(Span, u32)> {
        let (mut templates, mut rest) = (Vec::new(), &self.tokens[..]);
        while let Some(start) =
            rest.windows(2).position(|pair| self.of(&pair[0]) == "template" && self.of(&pair[1]) == "<")
        {
            let (tokens, mut depth, mut head) = (&rest[start..], 0, None);
            let ends = |&index: &usize| {
                let (word, next) = (self.of(&tokens[index]), tokens.get(index + 1).map(|next| self.of(next)));
                head = head.or((depth == 0 && word == "{").then_some(tokens[index].span.start));
                depth += i32::from(matches!(word, "{" | "(")) - i32::from(matches!(word, "}" | ")"));
                depth <= 0 && (word == ";" || (word == "}" && !matches!(next, Some("," | "{"))))
            };
            let last = (0..tokens.len()).find(ends).unwrap_or(tokens.len() - 1);
            let span = tokens[0].span.to(tokens[last].span);
            templates.push((span, head.unwrap_or(span.end)));
            rest = &tokens[last + 1..];
        }
        templates
    }
}

impl<'t> Scanner<'t> {
    fn token(&mut self, token: &'t Token) {
        let (word, last) = (self.text.of(token), self.state.head.last().map(|(last, _)| self.text.of(last)));
        match word {
            ";" if self.state.depth == 0 => self.declare(false),
            "{" if self.state.depth == 0 => {
                let scope = self.open();
                self.state.scopes.push(scope);
            }
            "}" if self.state.depth == 0 => {
                self.declare(false);
                self.state.scopes.pop();
            }
            ":" if matches!(last, Some("public" | "protected" | "private")) => {
                self.state.head.pop();
                self.declare(false);
            }
            _ => {
                self.state.depth -= u32::from(matches!(word, ")" | "]") && self.state.depth > 0);
                self.state.head.push((token, self.state.depth));
                self.state.depth += u32::from(matches!(word, "(" | "["));
            }
        }
    }

    /// The head outside all brackets, angle brackets too.
    fn outermost(&self) -> Vec<(&'t str, u32)> {
        let (mut outer, mut angles) = (Vec::<(&str, u32)>::new(), 0u32);
        for &(token, _) in self.state.head.iter().filter(|&&(_, depth)| depth == 0) {
            let is_operator = || outer.iter().any(|&(word, _)| word == "operator");
            match self.text.of(token) {
                "<" if !is_operator() => angles += 1,
                ">" if angles > 0 => angles -= 1,
                word if angles == 0 => outer.push((word, token.span.start)),
                _ => {}
            }
        }
        // Neither an attribute nor the length of an array tells what is declared.
        outer.retain(|&(word, _)| !matches!(word, "[" | "]"));
        outer
    }

    /// The scope that a `{` opens.
    fn open(&mut self) -> Scope<'t> {
        let outer = self.outermost();
        let has = |wanted: &str| outer.iter().any(|&(word, _)| word == wanted);
        let (before, bases) = outer.split_at(outer.iter().position(|&(word, _)| word == ":").unwrap_or(outer.len()));
        let is_class = (has("class") || has("struct") || has("union")) && !has("enum") && !has("=");
        let name = before.iter().rfind(|&&(word, _)| word != "final");
        let scope = match name {
            Some(&(last, _)) if has("namespace") || (has("extern") && last.starts_with('"')) => {
                Scope::Namespace { is_unnamed: last == "namespace" }
            }
            Some(&(name, offset))
                if is_class && is_name(name) && !matches!(name, "const" | "override" | "noexcept") =>
            {
                self.add((name, offset), None, Entity::Class);
                bases.iter().for_each(|&base| self.add(base, None, Entity::Base));
                Scope::Class { name, has_bases: !bases.is_empty() }
            }
            _ => {
                self.declare(true);
                Scope::Block
            }
        };
        self.state.head.clear();
        scope
    }

    /// Ends the current declaration.
    fn declare(&mut self, has_body: bool) {
        let scope = self.state.scopes.last().copied();
        if scope != Some(Scope::Block) {
            let outer = self.outermost();
            let declarator =
                &outer[..outer.iter().position(|&(word, _)| matches!(word, "=" | ":")).unwrap_or(outer.len())];
            match outer[..] {
                [] | [("," | "static_assert", _), ..] | [("class" | "struct" | "union", _), _] => {}
                [("using", _), name, ("=", _), ..] | [("template", _), ("using", _), name, ..] => {
                    self.add(name, None, Entity::Value)
                }
                [("using", _), ..] => {}
                _ if declarator.iter().any(|&(word, _)| matches!(word, "(" | "operator")) => {
                    self.functions(declarator, has_body)
                }
                _ => {
                    for declarator in outer.split(|&(word, _)| word == ",") {
                        let name = declarator.iter().take_while(|&&(word, _)| !matches!(word, "=" | ":")).last();
                        name.into_iter().for_each(|&name| self.add(name, None, Entity::Value));
                    }
                }
            }
        }
        self.state.head.clear();
    }

    /// Any name before a `(` may be the function's, since the others are macros.
    fn functions(&mut self, declarator: &[(&'t str, u32)], has_body: bool) {
        let may_override = matches!(self.state.scopes.last(), Some(Scope::Class { has_bases: true, .. }));
        for (index, &name) in declarator.iter().enumerate() {
            if name.0 != "operator" && declarator.get(index + 1).is_none_or(|next| next.0 != "(") {
                continue;
            }
            let qualifier = match declarator[..index] {
                [.., (scope, _), ("::", _)] | [.., (scope, _), ("::", _), ("~", _)] => Some(scope),
                _ => None,
            };
            self.add(name, qualifier, Entity::Function { has_body });
            // In `T field ATTRIBUTE(x)`, the name is the one before.
            if !has_body
                && let [.., _, before] = declarator[..index]
                && name.0.chars().all(|it| !it.is_lowercase())
            {
                self.add(before, None, Entity::Value);
            }
            if may_override {
                self.add(name, None, Entity::Overrider);
            }
        }
        let is_macro = matches!((declarator, self.state.scopes.last()), ([(first, _), ("(", _), ..], Some(Scope::Class { name, .. })) if first != name);
        if may_override && is_macro {
            for (token, _) in self.state.head.clone() {
                self.add((self.text.of(token), token.span.start), None, Entity::Overrider);
            }
        }
    }

    fn add(&mut self, (name, offset): (&'t str, u32), qualifier: Option<&'t str>, entity: Entity) {
        let class = if let Some(&Scope::Class { name, .. }) = self.state.scopes.last() { Some(name) } else { None };
        let has = |wanted: &str| self.state.head.iter().any(|(token, _)| self.text.of(token) == wanted);
        let is_internal =
            self.state.scopes.contains(&Scope::Namespace { is_unnamed: true }) || (class.is_none() && has("static"));
        let scope = qualifier.or(class.filter(|_| !has("friend"))).unwrap_or_default();
        if is_name(name) {
            let sign =
                self.text.from(offset).get(1).filter(|it| name == "operator" && it.kind == TokenKind::Punctuator);
            let key = sign.map_or(name, |sign| &self.text.of(sign)[..1]);
            self.found.push(Declared { name, key, scope, offset, entity, is_internal });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(text: &str, picks: impl Fn(Entity) -> bool) -> Vec<String> {
        let text = Text::new(text.as_bytes());
        text.declared().iter().filter(|it| picks(it.entity)).map(|it| format!("{}:{}", it.scope, it.name)).collect()
    }

    #[test]
    fn each_branch_declares_its_own_whatever_braces_it_leaves_open() {
        let text = "#if A\nvoid f(int) {\n#else\nvoid f(long) {\n#endif\n g(1); }\n\
            template <class T> int Box<T>::size() const { return 0; }\n\
            namespace n { struct S { public: S() : a{1}, b(2) {} bool operator<(S) const; }; }";
        let functions = declared(text, |entity| matches!(entity, Entity::Function { .. }));
        assert_eq!(functions, [":f", ":f", "Box:size", "S:S", "S:operator"]);
    }

    #[test]
    fn aliases_fields_and_overriders_are_told_apart() {
        let text = "using A = B; typedef std::map<int, C> D; struct M : ns::Store { MOCK(bool, has); E field = {}; };";
        assert_eq!(declared(text, |entity| entity == Entity::Value), [":A", ":D", "M:field"]);
        assert_eq!(declared(text, |entity| entity == Entity::Base), [":ns", ":Store"]);
        assert!(declared(text, |entity| entity == Entity::Overrider).contains(&"M:has".into()));
    }
}
