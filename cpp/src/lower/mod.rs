//! One C++ function to a flow graph.
//!
//! Every mention of a variable demands it, and so does every mention of anything that may point to
//! it. What may point to what is a property of the whole function, so the function is walked until
//! that settles, and the graph of the last walk is kept. Whatever isn't understood lets the
//! addresses within it escape, which keeps their copies.

mod alias;
mod call;
mod copy;
mod element;
mod expression;
mod finish;
mod memory;
mod statement;
mod summary;
mod touch;

use std::rc::Rc;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_calculus::Span;
use sysm_calculus::flow::{Builder, PlaceId, SiteId, Target};

pub(crate) use finish::lower;
pub(crate) use summary::{Input, Slot, Summary, summarise};

use crate::body::WrittenMove;
use crate::clang::{Cursor, File, Node, Type};
use crate::context::Context;
use crate::text::{Kind, Text};
use copy::{Copied, Sink};
use memory::{Locs, Memory};
use touch::Touch;

/// What one walk over the function builds.
#[derive(Default)]
struct Walk<'u> {
    graph: Builder,
    /// The graph's name for each place of the memory that it has met.
    place_ids: FxHashMap<usize, PlaceId>,
    touches: Vec<Touch>,
    copies: Vec<Copied<'u>>,
    moves: Vec<WrittenMove>,
    aliases: Vec<alias::Alias<'u>>,
    /// The latest copy construction from something that outlasts it: its node, its source and its site.
    last_copy: Option<(*const Node<'u>, Locs, Option<SiteId>)>,
    /// The types of the objects outside the function that it may change; `None` for any.
    changed_outside: Vec<Option<Type<'u>>>,
    /// It casts `const` away or takes a parameter's address, so it can tell an argument from a copy.
    sees_through_const: bool,
    /// The inputs among whose pointees it stores pointers to others.
    relinked: Vec<Input<'u>>,
    /// The places that `reserve` has been called on.
    reserved: Vec<usize>,
    /// The variable being declared has its statement to itself.
    declares_one: bool,
    /// The offsets of the names that were dealt with.
    met: FxHashSet<u32>,
    /// The offsets of variables that are copied bit by bit, where `std::move` would change nothing.
    trivial_copies: Vec<u32>,
    /// The place of each reference that stands in for its object, and where that object may be.
    stand_ins: Vec<(usize, Locs)>,
    /// The variables in scope, by root.
    scope: Vec<usize>,
    /// What the temporaries of this statement may read when they are destroyed.
    guarded: Locs,
    breaks: Vec<Target>,
    continues: Vec<Target>,
    handlers: Vec<Target>,
    /// Each label, and whether it has been placed.
    labels: FxHashMap<String, (Target, bool)>,
    cases: FxHashMap<*const Node<'u>, Target>,
    /// The expression being lowered whose receiver is known.
    destination: Option<(*const Node<'u>, Sink)>,
    /// How many enclosing expressions have operands in no fixed order.
    unsequenced: u32,
    /// How many enclosing constructs aren't understood.
    opaque: u32,
    /// The edges of the graph may be wrong.
    is_confused: bool,
}

struct Lowering<'c, 'u> {
    context: &'c Context<'u>,
    function: &'c Node<'u>,
    file: File,
    text: Rc<Text>,
    /// The body, with any member initialisers.
    span: Span,
    memory: Memory<'u>,
    /// What the result may point to.
    returned: Locs,
    /// Its text may spell a move, so there may be alarms to dismiss.
    has_moves: bool,
    observations: Vec<expression::Observation>,
    walk: Walk<'u>,
}

impl<'c, 'u> Lowering<'c, 'u> {
    /// `None` for a function without a body.
    fn run(context: &'c Context<'u>, function: &'c Node<'u>) -> Option<Self> {
        let body = function
            .children
            .last()
            .filter(|body| matches!(body.kind(), CXCursor_CompoundStmt | CXCursor_CXXTryStmt))?;
        let (file, mut span) = context.extent(body.cursor).or_else(|| context.extent(function.cursor))?;
        let initialisers =
            function.children.iter().filter(|child| function.kind() == CXCursor_Constructor && child.is_expression());
        span.start = initialisers
            .filter_map(|child| child.start())
            .filter(|at| at.file == file)
            .map(|at| at.offset)
            .fold(span.start, u32::min);
        let (memory, returned, walk) = (Memory::new(), Locs::new(), Walk::default());
        let (text, observations) = (context.text(file), Vec::new());
        let has_moves = text.words(span).any(|word| matches!(word, "move" | "forward"));
        let mut lowering =
            Lowering { context, function, file, text, span, memory, returned, has_moves, observations, walk };
        for pass in 0.. {
            lowering.walk = Walk::default();
            let known = lowering.observations.len();
            lowering.function_body(body);
            lowering.give_to_destructors();
            // Aliases need to know from the start of a walk which variables escape.
            if !lowering.memory.settle() && (pass > 0 || !context.refs) && known == lowering.observations.len() {
                break;
            }
        }
        Some(lowering)
    }

    /// A destructor may store the pointers that its object holds.
    fn give_to_destructors(&mut self) {
        for root in memory::HIDDEN + 1..self.memory.roots.len() {
            let entry = &self.memory.roots[root];
            if let Some(ty) = entry.ty.filter(|_| entry.slot.is_none() && !entry.holds.is_empty()) {
                self.give_to_destructor(ty, &entry.holds.clone());
            }
        }
    }

    fn give_to_destructor(&mut self, ty: Type<'u>, held: &Locs) {
        if self.context.destructor_keeps_pointers(ty) {
            self.escape(memory::WORLD, held);
        }
    }

    /// Whether another build may have other code here.
    fn varies_between_builds(&self) -> bool {
        self.text.within(self.span).iter().any(|token| {
            token.kind == Kind::Directive
                || self.context.macros().expansion(self.text.of(token)).is_some_and(|(_, varies)| varies)
        })
    }

    fn parameters(&self) -> impl Iterator<Item = &'c Node<'u>> + use<'c, 'u> {
        self.function.children.iter().filter(|child| child.kind() == CXCursor_ParmDecl)
    }

    /// The text of `node`, or the nearest thing to it in this function's file.
    fn span_of(&self, node: &Cursor<'u>) -> Span {
        match self.context.extent(*node) {
            Some((file, span)) if file == self.file => span,
            _ => Span::at(self.span.start),
        }
    }

    fn meet(&mut self, name: &Cursor<'u>) {
        self.walk.met.extend(name.location().filter(|at| at.file == self.file).map(|at| at.offset));
    }

    fn meet_all(&mut self, span: Span) {
        self.walk.met.extend(self.text.within(span).iter().map(|token| token.span.start));
    }

    /// Whether the tokens at `node` are its own.
    fn is_spelled_out(&self, node: &Cursor<'u>) -> bool {
        [node.start(), node.location()].iter().all(|at| at.is_some_and(|at| at.file == self.file && !at.is_in_macro))
    }

    fn scoped(&mut self, lower: impl FnOnce(&mut Self)) {
        let outer = self.walk.scope.len();
        lower(self);
        let types = &self.context.types;
        let is_loud = |&root: &usize| self.memory.roots[root].ty.is_some_and(|ty| types.shape(ty).has_destructor);
        if !self.walk.handlers.is_empty() && self.walk.scope[outer..].iter().any(is_loud) {
            self.may_throw();
        }
        self.walk.scope.truncate(outer);
    }

    fn may_throw(&mut self) {
        if let Some(&handler) = self.walk.handlers.last() {
            self.walk.graph.branch(handler);
        }
    }

    fn throw(&mut self) {
        self.may_throw();
        self.walk.graph.end_path();
    }
}
