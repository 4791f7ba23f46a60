//! One C++ function as facts, in one walk over its tree.
//!
//! This describes and never decides. A store is a store whatever the types, and what isn't recognised is `unknown`,
//! with all that is named inside it.

mod call;
mod constness;
pub(crate) mod context;
mod copy;
mod destructor;
mod elements;
mod entry;
mod expression;
mod guard;
mod lifetime;
mod needs;
mod overwritten;
mod ownership;
mod parameters;
mod references;
mod room;
mod shares;
pub(crate) mod skim;
mod statement;
mod templates;
mod threads;
mod value;

use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) use call::Form;
use clang_sys::*;
pub(crate) use entry::{FIRST_PARAMETER, describe, with_overridden};
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Reason, Span};
use sysm_facts::{Builder, Function, Label, Object, Op, Pointer, SiteId, Symbol};
use value::Value;

use crate::body::{BodyText, SiteText};
use crate::describe::context::Context;
use crate::tree::text::Text;
use crate::tree::{Cursor, File, Node, Type};

/// One function's facts, and its text if it is in a wanted file.
pub(crate) struct Described {
    pub function: Function,
    pub text: Option<(File, BodyText)>,
}

/// Where a `break` or a `continue` goes, and how many objects are in scope there.
#[derive(Clone, Copy)]
struct Exit {
    label: Label,
    depth: usize,
}

struct Describer<'c, 'u> {
    context: &'c Context<'u>,
    /// What is described: a function, or the variable or field that an initialiser is of.
    subject: &'c Node<'u>,
    file: Option<File>,
    text: Rc<Text>,
    /// The body, with any member initialisers.
    span: Span,
    facts: Builder,
    /// Its copies are sites.
    is_wanted: bool,
    /// Its text may have a `std::move` or the like, so there may be alarms to dismiss.
    has_moves: bool,
    /// Its code depends on the exact types of its variables.
    has_generic_code: OnceCell<bool>,
    body: BodyText,
    world: Pointer,
    this: Option<Value>,
    variables: FxHashMap<Cursor<'u>, Value>,
    /// For each closure that was made here, the address of each variable that it holds by reference, then `this`.
    captured: FxHashMap<Type<'u>, Vec<Option<Pointer>>>,
    lifetimes: lifetime::Lifetimes<'u>,
    numbers: expression::Numbers<'u>,
    rounds: Vec<expression::Rounds<'u>>,
    run: overwritten::Run<'u>,
    constants: constness::Constants,
    /// The names that are the whole operand of a `return` or a `throw`.
    bare_results: Vec<Span>,
    /// The containers whose elements a loop may move from.
    iterated_containers: FxHashSet<Object>,
    /// For each such loop's element, the hidden site of its container, which a move from the element needs.
    container_sites: FxHashMap<Object, SiteId>,
    /// The string that each extraction from a stream has replaced, if the stream is good afterwards.
    extracted: FxHashMap<*const Node<'u>, (Value, Type<'u>)>,
    /// The const reference parameters that may be only stored.
    storable: FxHashMap<Cursor<'u>, parameters::Storable>,
    /// The hidden references that have to last until the next call is made.
    pending_aliases: Vec<Pointer>,
    /// The operands that a library takes as rvalues, and would copy if they were const. For each, whether the library may
    /// keep its address instead.
    consumed: FxHashMap<*const Node<'u>, bool>,
    /// Some call's result might become a reference, so the lifetime of each temporary matters.
    borrows_results: bool,
    /// The first object of the current statement.
    floor: Object,
    /// The variable that each site copies from or declares.
    subjects: Vec<(SiteId, Object)>,
    rooms: room::Rooms<'u>,
    /// The heads of loops and switches that have a statement which libclang skips.
    skipped_heads: Vec<Span>,
    /// The source of the latest copy construction, with its node.
    last_copy: Option<(*const Node<'u>, Value)>,
    /// The same for a library's constructor from one argument of another type.
    last_conversion: Option<(*const Node<'u>, Pointer, Type<'u>)>,
    /// The offsets of the names that the walk has visited.
    visited_names: FxHashSet<u32>,
    breaks: Vec<Exit>,
    continues: Vec<Exit>,
    /// Each label, and whether it has been placed.
    labels: FxHashMap<String, (Label, bool)>,
    cases: FxHashMap<*const Node<'u>, Label>,
    /// How many enclosing expressions have operands in no fixed order.
    unsequenced_depth: u32,
    /// How many enclosing constructs aren't understood.
    opaque_depth: u32,
    /// The edges of the control-flow graph may be wrong.
    has_unknown_control_flow: bool,
    /// Some code isn't in the tree, and may use any variable.
    has_unknown_code: bool,
}

impl<'c, 'u> Describer<'c, 'u> {
    fn new(
        context: &'c Context<'u>,
        subject: &'c Node<'u>,
        symbol: Symbol,
        slots: usize,
        extent: Option<(File, Span)>,
    ) -> Self {
        let is_lambda = subject.parent().is_some_and(crate::tree::types::is_closure);
        let mut facts = Builder::new(symbol, &if is_lambda { "lambda".into() } else { subject.name() }, slots);
        let (file, span) = (extent.map(|(file, _)| file), extent.map_or(Span::default(), |(_, span)| span));
        let text = file.map_or_else(|| Rc::new(Text::new(b"")), |file| context.text(file));
        let world = facts.borrow(Object::WORLD, span);
        let is_wanted = file.is_some_and(|file| context.wanted.contains(&file));
        let may_move = |word: &str| matches!(word, "move" | "forward") || context.macros().may_cast(word);
        Describer {
            context,
            subject,
            file,
            has_moves: is_wanted && text.words(span).any(may_move),
            text,
            span,
            world: facts.follow(world, sysm_facts::Path::Inside, span),
            facts,
            is_wanted,
            has_generic_code: OnceCell::new(),
            body: BodyText::default(),
            this: None,
            variables: FxHashMap::default(),
            captured: FxHashMap::default(),
            lifetimes: lifetime::Lifetimes::default(),
            numbers: expression::Numbers::default(),
            rounds: Vec::new(),
            run: overwritten::Run::default(),
            constants: FxHashMap::default(),
            bare_results: Vec::new(),
            iterated_containers: FxHashSet::default(),
            container_sites: FxHashMap::default(),
            extracted: FxHashMap::default(),
            storable: FxHashMap::default(),
            pending_aliases: Vec::new(),
            consumed: FxHashMap::default(),
            borrows_results: false,
            floor: Object::of_slot(slots)[0],
            last_conversion: None,
            subjects: Vec::new(),
            rooms: room::Rooms::default(),
            skipped_heads: Vec::new(),
            last_copy: None,
            visited_names: FxHashSet::default(),
            breaks: Vec::new(),
            continues: Vec::new(),
            labels: FxHashMap::default(),
            cases: FxHashMap::default(),
            unsequenced_depth: 0,
            opaque_depth: 0,
            has_unknown_control_flow: false,
            has_unknown_code: false,
        }
    }

    fn finish(mut self) -> Described {
        self.finish_rooms();
        self.finish_constants();
        self.finish_references();
        self.body.is_instantiated = self.context.index.instantiated.contains(&self.subject.cursor);
        if self.has_unknown_control_flow || self.has_unknown_code {
            for site in (0..self.facts.function().sites.len() as u32).map(SiteId) {
                self.facts.site_mut(site).hold_back(Reason::UnknownCode);
            }
        }
        self.doubt_other_instantiations();
        if self.subject.has_internal_linkage() {
            self.facts.hide();
        }
        let span = Span::new(self.span_of(self.subject).start.min(self.span.start), self.span.end);
        let changes_type = |site: &SiteText| site.reference.is_some() || site.const_keyword.is_some();
        let needs_overloads =
            self.context.signatures || self.context.rechecks_references || self.body.sites.iter().any(changes_type);
        self.body.span = span;
        self.body.overloads = (self.is_wanted && needs_overloads).then(|| self.context.overloads(self.subject));
        if self.is_wanted {
            self.body.constants = Some(self.context.constants(self.subject));
            self.body.is_virtual = self.subject.is_virtual();
        } else if self.context.signatures {
            self.context.note_unchecked_calls(self.subject);
        }
        let text = if self.is_wanted { self.file.map(|file| (file, self.body)) } else { None };
        Described { function: self.facts.finish(span), text }
    }

    fn push(&mut self, op: Op, span: Span) {
        self.facts.push(op, span);
    }

    /// The text of `node`, or the nearest thing to it in this function's file.
    fn span_of(&self, node: &Cursor<'u>) -> Span {
        match self.context.extent(*node) {
            Some((file, span)) if Some(file) == self.file => span,
            _ => Span::at(self.span.start),
        }
    }

    /// The name in a declaration.
    fn name_of(&self, declaration: Cursor<'u>) -> Span {
        let at = declaration.location().filter(|at| Some(at.file) == self.file && !at.is_in_macro);
        at.map_or(Span::at(self.span.start), |at| {
            self.text.from(at.offset).first().map_or(self.span, |token| token.span)
        })
    }

    fn mark_visited(&mut self, name: &Cursor<'u>) {
        self.visited_names.extend(name.location().filter(|at| Some(at.file) == self.file).map(|at| at.offset));
    }

    fn mark_all_visited(&mut self, span: Span) {
        self.visited_names.extend(self.text.within(span).iter().map(|token| token.span.start));
    }

    /// Whether `node` is written in this function's file, outside any macro.
    fn is_spelled_out(&self, node: &Cursor<'u>) -> bool {
        [node.start(), node.location()]
            .iter()
            .all(|at| at.is_some_and(|at| Some(at.file) == self.file && !at.is_in_macro))
    }

    /// Describes operands that may be evaluated in any order. Unless `is_unspecified`, the standard fixes the order,
    /// but compilers aren't trusted to keep to it.
    fn unsequenced<T>(
        &mut self,
        count: usize,
        is_unspecified: bool,
        mut describe: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let (mut bounds, throws) = (vec![self.facts.position()], self.lifetimes.throws);
        self.unsequenced_depth += u32::from(count > 1);
        let mut results = Vec::with_capacity(count);
        for index in 0..count {
            results.push(describe(self, index));
            bounds.push(self.facts.position());
        }
        self.unsequenced_depth -= u32::from(count > 1);
        self.facts.unordered(bounds, is_unspecified);
        // The operand that throws may be the last to run.
        if count > 1 && self.lifetimes.throws > throws {
            self.may_throw();
        }
        results
    }
}

fn is_body(node: &Node<'_>) -> bool {
    matches!(node.kind(), CXCursor_CompoundStmt | CXCursor_CXXTryStmt)
}
