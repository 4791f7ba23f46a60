//! What the tokens of a function say of its statements and expressions, where libclang is silent.

use clang_sys::*;
use sysm_base::Span;

use crate::tree::{Body, Cursor, Node, Token, TokenKind, is_closure, is_this_object};

const TYPE_QUERIES: [&str; 5] = ["decltype", "typeof", "__typeof__", "typeid", "requires"];

/// What the type in a cast ends in. An expression's type never shows that it is a reference.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CastTarget {
    Rvalue,
    Lvalue,
    Pointer,
    Other,
}

impl<'u> Body<'_, 'u> {
    /// Its tokens, with nothing between them.
    pub fn spelling(&self, span: Span) -> String {
        self.text.words(span).collect()
    }

    pub fn are_spelled_alike(&self, one: Span, other: Span) -> bool {
        self.text.words(one).eq(self.text.words(other))
    }

    pub fn has_word(&self, span: Span, word: &str) -> bool {
        self.text.words(span).any(|own| own == word)
    }

    pub fn ends_in_brace(&self, span: Span) -> bool {
        self.text.words(span).next_back() == Some("}")
    }

    pub fn token_offsets(&self, span: Span) -> impl Iterator<Item = u32> {
        self.text.within(span).iter().map(|token| token.span.start)
    }

    /// Whether it may have a `std::move` or the like.
    pub fn may_move(&self) -> bool {
        self.text.words(self.span).any(|word| matches!(word, "move" | "forward") || self.tree.macros().may_cast(word))
    }

    pub fn is_std_move(&self, cast: Span) -> bool {
        self.text.words(cast).take(4).eq(["std", "::", "move", "("])
    }

    pub fn follows_return_or_throw(&self, span: Span) -> bool {
        let before = self.text.words(Span::new(0, span.start)).rfind(|word| *word != "(");
        matches!(before, Some("return" | "co_return" | "throw"))
    }

    /// Whether a new variable called `name` would hide nothing that the function uses.
    pub fn is_free_name(&self, name: &str) -> bool {
        !self.has_word(self.whole(), name)
            && !self.tree.macros().is_macro(name)
            && !self.subject.any(&|node| node.referenced().is_some_and(|it| it.name() == name))
    }

    /// Whether it is a method that has no other `return` than of `*this`, in any build.
    pub fn only_returns_this(&self) -> bool {
        let macros = self.tree.macros();
        let may_hide_one = |token: &Token| {
            let word = self.text.of(token);
            macros.brings(word, &["return"]) || (token.kind == TokenKind::Directive && word.contains("include"))
        };
        let returns = self.subject.count(|node| node.kind() == CXCursor_ReturnStmt);
        let own = self.subject.count(|node| {
            node.kind() == CXCursor_ReturnStmt
                && node.children.iter().any(is_this_object)
                && !self.varies_between_builds(self.span_of(node))
        });
        own > 0
            && own == returns
            && own == self.text.words(self.span).filter(|word| *word == "return").count()
            && !self.text.within(self.span).iter().any(may_hide_one)
    }

    pub fn is_return(&self, statement: Span) -> bool {
        self.text.words(statement).next() == Some("return")
    }

    pub fn catches_all(&self, head: Span) -> bool {
        self.text.words(head).eq(["catch", "(", "...", ")"])
    }

    pub fn is_back_of(&self, node: &Node<'u>, range: Span) -> bool {
        self.text.words(self.span_of(node)).eq(self.text.words(range).chain([".", "back", "(", ")"]))
    }

    pub fn cast_target(&self, cast: &Node<'u>, operand: &Node<'u>) -> CastTarget {
        let start = self.span_of(cast).start;
        let mut words = self.text.words(Span::new(start, self.span_of(operand).start.max(start)));
        match words.rfind(|word| !matches!(*word, "(" | ")" | ">")).filter(|_| self.is_spelled_out(cast)) {
            Some("&&") => CastTarget::Rvalue,
            Some("&") => CastTarget::Lvalue,
            Some("*") => CastTarget::Pointer,
            _ => CastTarget::Other,
        }
    }

    /// Whether the `const` of a capture may matter unseen. A copy that is captured from a `const&` is const even in a
    /// mutable lambda, and the tree doesn't show the calls in a generic one.
    pub fn may_depend_on_const(&self, lambda: &Node<'u>) -> bool {
        let mut members = lambda.ty().declaration().into_iter().flat_map(Cursor::children);
        members.any(|member| member.kind() == CXCursor_FunctionTemplate)
            || self.has_word(self.span_of(lambda), "mutable")
    }

    /// The fields of `capture` that `lambda` names. `None` if it names it in any other way.
    pub fn fields_named(&self, capture: Cursor<'u>, lambda: &Node<'u>) -> Option<Vec<Cursor<'u>>> {
        let words = Vec::from_iter(self.text.words(self.span_of(lambda.children.last()?)));
        let (name, fields) = (capture.name(), capture.ty().remove_cvref().fields());
        let field_at = |at: usize| match words[at + 1..] {
            [".", field, ..] => fields.iter().copied().find(|each| each.name() == field),
            _ => None,
        };
        (0..words.len()).filter(|&at| words[at] == name).map(field_at).collect()
    }

    /// The value of a loop's condition, if that is written as `0`, `1`, `true` or `false`.
    pub fn literal_condition(&self, head: &[Node<'u>]) -> Option<i64> {
        let [only] = head else { return None };
        let literal = Some(only.unwrapped())
            .filter(|it| matches!(it.kind(), CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr))?;
        let (before, rest) = literal.spelling_around()?;
        let is_bare = before.trim_ascii_end().ends_with(b"(")
            && ["0", "1", "true", "false"].iter().any(|it| rest.starts_with(it.as_bytes()));
        if is_bare { literal.integer() } else { None }
    }

    /// The text from a statement's keyword to the bracket that closes its head, and the offset of each `;` in there.
    pub fn head_of(&self, node: &Node<'u>) -> Option<(Span, Vec<u32>)> {
        let span = self.span_of(node);
        if !self.is_spelled_out(node) {
            return None;
        }
        let (parts, close) = self.text.bracketed(self.text.within(span), ";")?;
        let mut tokens = self.text.within(span).iter().skip_while(|token| self.text.of(token) != "(");
        let semicolons =
            parts.iter().filter_map(|part| tokens.nth(part.len() + usize::from(std::ptr::eq(part, &parts[0]))));
        Some((Span::new(span.start, close + 1), semicolons.map(|token| token.span.start).collect()))
    }

    /// The last place where `lambda` casts `name` to an rvalue.
    pub fn move_within(&self, lambda: Cursor<'u>, name: &str) -> Option<Span> {
        let is_move = |tokens: &&[Token]| tokens.iter().map(|it| self.text.of(it)).eq(["move", "(", name]);
        self.text.within(self.cursor_span(lambda)).windows(3).rfind(is_move).map(|tokens| tokens[2].span)
    }

    /// Whether the text seems to assign to `variable` after its declaration, or to take its address.
    pub fn may_be_reassigned(&self, variable: Cursor<'u>) -> bool {
        let (words, own) = (Vec::from_iter(self.text.words(self.after(variable))), variable.name());
        words.windows(3).any(|words| {
            matches!(words, [name, "=", next] if *name == own && *next != "=")
                || matches!(words, ["&", name, next] if *name == own && *next != "[")
        })
    }

    pub fn is_handler_variable(&self, name: Span) -> bool {
        self.text.from(name.end).first().is_none_or(|next| !matches!(self.text.of(next), ";" | "," | "["))
            || name.start == name.end
    }

    /// Whether the function depends on the exact types of its variables.
    pub fn has_generic_code(&self) -> bool {
        *self.has_generic_code.get_or_init(|| self.asks_for_a_type())
    }

    /// Whether the function may depend on the exact type of something that only the code in `scope` can name.
    pub fn has_generic_code_in(&self, scope: Span) -> bool {
        let mut words = self.text.words(Span::new(self.whole().start, self.span.start)).chain(self.text.words(scope));
        self.has_generic_code() && words.any(|word| TYPE_QUERIES.contains(&word))
    }

    /// Whether it names the type of an expression, other than that of a closure, which no edit changes.
    fn asks_for_a_type(&self) -> bool {
        let (words, mut closures) =
            (Vec::from_iter(self.text.words(self.span_of(self.subject).to(self.span))), Vec::new());
        self.subject.walk(&mut |node| {
            if node.kind() == CXCursor_VarDecl {
                closures.push((node.name(), node.ty().declaration().is_some_and(is_closure)));
            }
        });
        let is_closure = |name: &str| {
            let mut same_named = closures.iter().filter(|(own, _)| own == name).peekable();
            same_named.peek().is_some() && same_named.all(|&(_, is_closure)| is_closure)
        };
        let asks = |at: &usize| TYPE_QUERIES.contains(&words[*at]);
        (0..words.len()).filter(asks).any(|at| !matches!(words[at + 1..], ["(", name, ")", ..] if is_closure(name)))
    }

    /// Whether what begins at `span` is in a branch of this function's, or in a macro that varies.
    pub fn is_in_varying_text(&self, span: Span) -> bool {
        if self.subject.is_in_system_header() {
            return false;
        }
        let (at, macros) = (Span::at(span.start), self.tree.macros());
        let is_branch =
            self.text.branches().iter().any(|branch| self.span.covers(branch.span) && branch.span.covers(at));
        let mut before = self.text.phrase_around(span.start).iter().take_while(|token| token.span.start <= span.start);
        is_branch || before.any(|token| macros.has_other_code(self.text.of(token)))
    }

    /// Whether another build may have other code here.
    pub fn varies_between_builds(&self, span: Span) -> bool {
        let (macros, mut tokens) = (self.tree.macros(), self.text.within(span).iter());
        tokens.any(|token| token.kind == TokenKind::Directive || macros.has_other_code(self.text.of(token)))
    }
}
