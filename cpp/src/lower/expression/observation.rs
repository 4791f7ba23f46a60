//! Conditions that aren't about integer variables, such as `v.empty()` or `p->count`.
//!
//! Each gets an integer of its own, which stands until something that it names may have changed.
//! Like all facts, these dismiss alarms and never allow a move.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use clang_sys::*;
use sysm_calculus::Span;
use sysm_calculus::flow::{Effect, Fact, Linear, Relation};

use crate::clang::{Cursor, Node};
use crate::lower::Lowering;
use crate::lower::memory::Root;
use crate::syntax;

pub(in crate::lower) struct Observation {
    spelling: String,
    place: usize,
    /// The variables that it names.
    roots: Vec<usize>,
}

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn observe(&mut self, node: &Node<'u>) -> Option<Linear> {
        if !self.has_moves || !self.is_spelled_out(node) || !syntax::is_repeatable(node) {
            return None;
        }
        let (mut roots, mut is_followed) = (Vec::new(), true);
        node.walk(&mut |part| match (part.kind(), part.referenced()) {
            (CXCursor_DeclRefExpr, Some(named)) if let Some(&root) = self.memory.variables.get(&named) => {
                roots.push(root)
            }
            (CXCursor_DeclRefExpr, Some(named)) => {
                is_followed &= named.kind() != CXCursor_VarDecl || named.ty().is_const()
            }
            (CXCursor_MemberRefExpr, _) if part.children.is_empty() => roots.push(self.this_root()),
            (CXCursor_CXXThisExpr, _) => roots.push(self.this_root()),
            _ => {}
        });
        if !is_followed || roots.is_empty() {
            return None;
        }
        let words: String = self.text.words(self.span_of(node)).collect();
        let spelling = words.trim_end_matches(".has_value()");
        let known = self.observations.iter().find(|known| known.spelling == spelling && known.roots == roots);
        let place = known.map(|known| known.place).unwrap_or_else(|| {
            let root = self.memory.add(Root { name: format!("<{spelling}>"), ..Root::default() });
            let place = self.memory.roots[root].place;
            self.observations.push(Observation { spelling: spelling.into(), place, roots });
            place
        });
        Some(Linear::of(self.place_id(place)))
    }

    fn this_root(&mut self) -> usize {
        let this = self.this();
        this.only().map_or(0, |loc| self.memory.root_of(loc))
    }

    /// An `==` or a `!=` of the library's between an object and null, a string and a literal, or two iterators.
    pub(super) fn compared_objects(&mut self, node: &Node<'u>) -> Option<(Linear, Relation)> {
        let callee = node.referenced().filter(|callee| node.kind() == CXCursor_CallExpr && callee.is_standard())?;
        let relation = match &*callee.name() {
            "operator==" => Relation::Equal,
            "operator!=" => Relation::Unequal,
            _ => return None,
        };
        let [object, _, literal] = &node.children[..] else { return None };
        if self.context.types.shape(object.ty()).is_iterator() {
            return Some((self.position(object)?.add(-1, self.position(literal)?), relation));
        }
        let number = match literal.unwrapped().kind() {
            CXCursor_CXXNullPtrLiteralExpr => 0,
            CXCursor_StringLiteral => {
                BuildHasherDefault::<DefaultHasher>::default().hash_one(literal.unwrapped().name()) as u32
            }
            _ => return None,
        };
        Some((self.observe(object.unwrapped())?.plus(-i64::from(number)), relation))
    }

    fn position(&mut self, iterator: &Node<'u>) -> Option<Linear> {
        let iterator = iterator.unwrapped();
        let callee =
            iterator.referenced().filter(|callee| iterator.kind() == CXCursor_CallExpr && callee.is_standard());
        match (&*callee.map(Cursor::name).unwrap_or_default(), &iterator.children[..]) {
            (_, [copied]) if callee.is_some_and(Cursor::is_copy_constructor) => self.position(copied),
            ("next", [_, from, step]) if step.is_default_argument() => Some(self.position(from)?.plus(1)),
            ("prev", [_, from, step]) if step.is_default_argument() => Some(self.position(from)?.plus(-1)),
            ("operator+", [from, _, step]) => Some(self.position(from)?.plus(step.integer()?)),
            ("operator-", [from, _, step]) => Some(self.position(from)?.plus(step.integer()?.checked_neg()?)),
            _ => self.observe(iterator),
        }
    }

    /// The object at `place` may have changed.
    pub(in crate::lower) fn forget_observations(&mut self, place: usize, span: Span) {
        let root = self.memory.places[place].root;
        let stale = self.observations.iter().filter(|known| known.roots.contains(&root)).map(|known| known.place);
        for place in stale.collect::<Vec<_>>() {
            let place = self.place_id(place);
            self.walk.graph.push(Effect::MaySupply, place, span);
        }
    }

    /// The optional or the iterator that is spelled at `span` has changed in a known way.
    pub(in crate::lower) fn observe_change(&mut self, span: Span, next: impl FnOnce(Linear) -> Linear) {
        let spelling: String = self.text.words(span).collect();
        if let Some(place) = self.observations.iter().find(|known| known.spelling == spelling).map(|known| known.place)
        {
            let place = self.place_id(place);
            self.walk.graph.fact(Fact::Becomes(place, next(Linear::of(place))));
        }
    }
}
