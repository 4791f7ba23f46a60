//! The rules that the grammar is built from. They keep the furthest error, bound the depth of the tree, and see to it
//! that no text is read again and again. Rules are boxed, which keeps compile times short.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use chumsky::input::InputRef;
use chumsky::prelude::*;
use sysm_base::{Code, Diagnostic, Span};

use crate::error::{Expected, NAME, unexpected};
use crate::token::{Kind, Token};
use crate::tree::{At, Name};

/// How deep a tree can be. A pair of brackets counts as a level, and so does each operator of a chain except `;`.
pub const MAX_NESTING: usize = 2_000;

/// Enough stack to drop the deepest tree.
const SPARE_STACK: usize = 1 << 20;

type Tokens<'t> = &'t [Token<'t>];
pub(crate) type Rule<'t, O> = Boxed<'t, 't, Tokens<'t>, O, extra::Default>;
pub(crate) type Cursor<'t, 'parse> = InputRef<'t, 'parse, Tokens<'t>, extra::Default>;

pub(crate) trait Grammar<'t, O>: Parser<'t, Tokens<'t>, O> + Clone + 't {}
impl<'t, O, P: Parser<'t, Tokens<'t>, O> + Clone + 't> Grammar<'t, O> for P {}

/// What is learnt while one declaration is read.
#[derive(Default)]
pub(crate) struct Progress {
    /// The furthest token that didn't fit, and what would have.
    furthest: Cell<usize>,
    expected: RefCell<Vec<Expected>>,
    /// An error that no other reading can avoid.
    refusal: RefCell<Option<Diagnostic>>,
    depth: Cell<usize>,
    /// The depth of the lowest node of the part that is being read.
    deepest: Cell<usize>,
    is_in_pattern: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'t> {
    pub tokens: Tokens<'t>,
    pub progress: &'t Progress,
}

pub(crate) fn index(input: &Cursor<'_, '_>) -> usize {
    *input.cursor().inner()
}

impl<'t> Reader<'t> {
    pub fn span(self, tokens: Range<usize>) -> Span {
        self.tokens[tokens.start].span.to(self.tokens[tokens.end.max(tokens.start + 1) - 1].span)
    }

    pub fn miss(self, at: usize, what: Option<Expected>) {
        let Progress { furthest, expected, .. } = self.progress;
        if at > furthest.get() {
            furthest.set(at);
            expected.borrow_mut().clear();
        }
        if at == furthest.get() {
            expected.borrow_mut().extend(what);
        }
    }

    pub fn refuse(self, span: Span, message: String) -> EmptyErr {
        self.progress.refusal.borrow_mut().get_or_insert(Diagnostic::new(Code::Syntax, span, message));
        EmptyErr::default()
    }

    pub fn is_refused(self) -> bool {
        self.progress.refusal.borrow().is_some()
    }

    /// Why the declaration couldn't be read, and how far the reading got.
    pub fn take_error(self) -> (Diagnostic, usize) {
        let (at, expected) = (self.progress.furthest.take(), self.progress.expected.take());
        (self.progress.refusal.take().unwrap_or_else(|| unexpected(self.tokens, at, &expected)), at)
    }

    pub fn token(self, what: Option<Expected>, accepts: impl Fn(&Token<'t>) -> bool + 't) -> Rule<'t, Token<'t>> {
        self.token_by(what, Rc::new(accepts))
    }

    fn token_by(self, what: Option<Expected>, accepts: Rc<dyn Fn(&Token<'t>) -> bool + 't>) -> Rule<'t, Token<'t>> {
        let next = move |input: &mut Cursor<'t, '_>| {
            let token = &self.tokens[index(input)];
            if !accepts(token) {
                self.miss(token.index, what);
                return Err(EmptyErr::default());
            }
            input.skip();
            Ok(*token)
        };
        custom(next).boxed()
    }

    /// A word or sign that messages name when it is missing.
    pub fn needs(self, text: &'static str) -> Rule<'t, Token<'t>> {
        self.token(Some(Expected::Text(text)), move |token| token.text == text)
    }

    /// A word or sign that begins something optional. Messages leave it out, so that the missing token stands out.
    pub fn sees(self, text: &'static str) -> Rule<'t, Token<'t>> {
        self.token(None, move |token| token.text == text)
    }

    pub fn sees_any(self, texts: &'static [&str]) -> Rule<'t, Token<'t>> {
        self.token(None, move |token| texts.contains(&token.text))
    }

    pub fn kind(self, kind: Kind, phrase: &'static str) -> Rule<'t, Token<'t>> {
        self.token(Some(Expected::Phrase(phrase)), move |token| token.kind == kind)
    }

    pub fn name(self) -> Rule<'t, Name> {
        let is_in_pattern = &self.progress.is_in_pattern;
        let accepts =
            |token: &Token<'_>| token.kind == Kind::Name || token.kind == Kind::PatternVariable && is_in_pattern.get();
        self.token(Some(NAME), accepts).map(name_of).boxed()
    }

    pub fn spanned<O: 't>(self, rule: impl Grammar<'t, O>) -> Rule<'t, (O, At)> {
        rule.map_with(move |output, extra| (output, self.span(extra.span().into_range()).into())).boxed()
    }

    pub fn between<O: 't>(self, open: &'static str, rule: impl Grammar<'t, O>, close: &'static str) -> Rule<'t, O> {
        rule.delimited_by(self.needs(open), self.needs(close)).boxed()
    }

    /// At least `least` items, with commas between them.
    pub fn list<O: 't>(self, least: usize, item: impl Grammar<'t, O>) -> Rule<'t, Vec<O>> {
        item.boxed().separated_by(self.needs(",")).at_least(least).collect().boxed()
    }

    /// `name`, `sign` and `value`, as in the field of a record.
    pub fn named<O: 't>(self, sign: &'static str, value: impl Grammar<'t, O>) -> Rule<'t, (Name, O)> {
        self.name().then_ignore(self.needs(sign)).then(value).boxed()
    }

    /// One item, or several in braces.
    pub fn one_or_braced<O: 't>(self, item: Rule<'t, O>) -> Rule<'t, Vec<O>> {
        item.clone().map(|one| vec![one]).or(self.between("{", self.list(1, item), "}")).boxed()
    }

    /// Where `rule` fails at its first token, messages say `phrase` in place of all that it could begin with.
    pub fn labelled<O: 't>(self, phrase: Option<&'static str>, rule: impl Grammar<'t, O>) -> Rule<'t, O> {
        let (rule, Progress { furthest, expected, .. }) = (rule.boxed(), self.progress);
        let read = move |input: &mut Cursor<'t, '_>| {
            let start = index(input);
            let known = if furthest.get() == start { expected.borrow().len() } else { 0 };
            input.parse(&rule).inspect_err(|_| {
                if furthest.get() == start {
                    expected.borrow_mut().truncate(known);
                    self.miss(start, phrase.map(Expected::Phrase));
                }
            })
        };
        custom(read).boxed()
    }

    /// A rule through which the grammar recurses. It is tried only once where it fails: `\a -> \b -> f (` would
    /// otherwise try the bracket as an argument of `f` and of each lambda.
    pub fn nested<O: 't>(self, rule: impl Grammar<'t, O>) -> Rule<'t, O> {
        let (rule, Progress { depth, deepest, is_in_pattern, .. }) = (rule.boxed(), self.progress);
        let failures = Rc::new(RefCell::new(HashSet::new()));
        let read = move |input: &mut Cursor<'t, '_>| {
            let attempt = (index(input), is_in_pattern.get());
            if self.is_refused() || failures.borrow().contains(&attempt) {
                return Err(EmptyErr::default());
            }
            let (outer, before) = (depth.get(), deepest.get());
            self.check_depth(outer, attempt.0)?;
            depth.set(outer + 1);
            deepest.set(before.max(outer + 1));
            let result = stacker::maybe_grow(SPARE_STACK, 8 * SPARE_STACK, || input.parse(&rule));
            depth.set(outer);
            if result.is_err() {
                deepest.set(before);
                if self.progress.furthest.get() > attempt.0 {
                    failures.borrow_mut().insert(attempt);
                }
            }
            result
        };
        custom(read).boxed()
    }

    /// A rule whose parts are about to be put under as many nodes as `levels` says.
    pub fn stacked<O: 't>(self, rule: impl Grammar<'t, O>, levels: fn(&O) -> usize) -> Rule<'t, O> {
        let (rule, Progress { depth, deepest, .. }) = (rule.boxed(), self.progress);
        let read = move |input: &mut Cursor<'t, '_>| {
            let (start, before) = (index(input), deepest.replace(depth.get()));
            let result = input.parse(&rule);
            let lowest = result.as_ref().map_or(0, |parts| deepest.get() + levels(parts));
            deepest.set(before.max(lowest));
            self.check_depth(lowest, start).and(result)
        };
        custom(read).boxed()
    }

    fn check_depth(self, depth: usize, at: usize) -> Result<(), EmptyErr> {
        if depth > MAX_NESTING {
            return Err(self.refuse(self.tokens[at].span, format!("this is nested more than {MAX_NESTING} deep")));
        }
        Ok(())
    }

    /// Within `rule`, `?x` is a name and a term can have a type. Elsewhere `?x` shows where the next pattern begins.
    pub fn as_pattern<O: 't>(self, rule: Rule<'t, O>) -> Rule<'t, O> {
        let read = move |input: &mut Cursor<'t, '_>| {
            let outer = self.progress.is_in_pattern.replace(true);
            let result = input.parse(&rule);
            self.progress.is_in_pattern.set(outer);
            result
        };
        custom(read).boxed()
    }

    pub fn is_in_pattern(self) -> bool {
        self.progress.is_in_pattern.get()
    }
}

pub(crate) fn name_of(token: Token<'_>) -> Name {
    // A splice of Haskell may span lines.
    Name::new(&token.text.replace('\r', ""), token.span.into())
}
