//! The state of the walk over one function, and the few operations that everything else is made of.

use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_facts::{
    Argument, Builder, Function, Label, Need, Object, Op, Passing, Path, Pointer, SiteId, Storage, Symbol, Variable,
};

use crate::body::{BodyText, THIS};
use crate::describe::{Category, Conditions, Context, Lifetimes, Value, Walk};
use crate::eligible::Sites;
use crate::tree::{Body, Cursor, File, Node, Type, is_closure};

pub(super) const THIS_POINTER: Pointer = Pointer(THIS as u32);

/// One function's facts, and its text if it is in a wanted file.
pub(crate) struct Described {
    pub function: Function,
    pub text: Option<(File, BodyText)>,
}

/// Where a `break` or a `continue` goes, and how many objects are in scope there.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub label: Label,
    pub depth: usize,
}

/// What the names in the function stand for.
#[derive(Default)]
pub(super) struct Names<'u> {
    pub this: Option<Value>,
    pub variables: FxHashMap<Cursor<'u>, Value>,
    /// For each closure that was made here, the address of each variable that it holds by reference, then `this`.
    pub captured: FxHashMap<Type<'u>, Vec<Option<Pointer>>>,
}

impl<'u> Names<'u> {
    /// The function's own object that `variable` is.
    pub fn object_of(&self, variable: Cursor<'u>) -> Option<Object> {
        self.variables.get(&variable)?.owner
    }

    pub fn address_of(&self, variable: Cursor<'u>) -> Option<Pointer> {
        self.variables.get(&variable)?.at()
    }
}

/// Where control may go from the current statement.
#[derive(Default)]
pub(super) struct Control<'u> {
    pub breaks: Vec<Exit>,
    pub continues: Vec<Exit>,
    /// Each label, and whether it has been placed.
    pub labels: FxHashMap<String, (Label, bool)>,
    pub cases: FxHashMap<*const Node<'u>, Label>,
    /// The plain statements that follow the current one, if that is plain too.
    pub following: Vec<Cursor<'u>>,
    /// One of this run of plain statements may move from something that a later one overwrites.
    pub has_brief_move: bool,
    /// The loops around it that step an iterator or an index through a container.
    pub walks: Vec<Walk<'u>>,
    /// The first object of the current statement.
    pub floor: Option<Object>,
}

/// What an operand leaves for the expression around it.
#[derive(Default)]
pub(super) struct Pending<'u> {
    /// The hidden references that have to last until the next call is made.
    pub aliases: Vec<Pointer>,
    /// The operands that a library takes as rvalues, and would copy if they were const. For each, whether the library
    /// may keep its address instead.
    pub consumed: FxHashMap<*const Node<'u>, bool>,
    /// Some call's result might become a reference, so the lifetime of each temporary matters.
    pub borrows_results: bool,
    /// The addresses of the hidden references that have to last through their calls.
    pub lent: FxHashMap<SiteId, Pointer>,
    /// The latest call whose result the function returns, and the address of a hidden reference that stands for that.
    pub returned: Option<(*const Node<'u>, Pointer)>,
    /// The latest copy construction, and its source.
    pub copy: Option<(*const Node<'u>, Value)>,
    /// The latest construction of a library's class from one argument, with the address and the type of that.
    pub conversion: Option<(*const Node<'u>, Pointer, Type<'u>)>,
    /// The latest `any_cast` that copies, and the address of its `any`.
    pub any: Option<(*const Node<'u>, Pointer)>,
    /// The first operand of a `+` whose result is assigned back to it.
    pub grown: Option<*const Node<'u>>,

    /// The hidden references that have to outlast these operands.
    pub unchanged: Vec<(*const Node<'u>, Pointer)>,
}

/// How far the facts can be trusted to show all that runs, in its order.
#[derive(Default)]
pub(super) struct Gaps {
    /// The offsets of the names that the walk has visited.
    pub visited_names: FxHashSet<u32>,
    /// The statements in the heads of loops and switches that libclang skips.
    pub skipped_heads: Vec<Span>,
    /// How many enclosing expressions have operands in no fixed order.
    pub unsequenced_depth: u32,
    /// How many enclosing constructs aren't understood.
    pub opaque_depth: u32,
    /// The edges of the control-flow graph may be wrong.
    pub has_unknown_flow: bool,
    /// Some code isn't in the tree, and may use any variable.
    pub has_unknown_code: bool,
}

/// It dereferences to the [`Body`] that it describes.
pub(super) struct Describer<'c, 'u> {
    pub body: &'c Body<'c, 'u>,
    pub context: &'c Context<'u>,
    pub facts: Builder,
    pub sites: Sites<'c, 'u>,
    /// The address of all that other code can reach.
    pub world: Pointer,
    /// Its text may have a `std::move` or the like, so there may be alarms to dismiss.
    pub has_moves: bool,
    pub names: Names<'u>,
    pub lifetimes: Lifetimes<'u>,
    pub control: Control<'u>,
    pub conditions: Conditions<'u>,
    pub pending: Pending<'u>,
    pub gaps: Gaps,
}

impl<'c, 'u> Deref for Describer<'c, 'u> {
    type Target = Body<'c, 'u>;

    fn deref(&self) -> &Self::Target {
        self.body
    }
}

impl<'c, 'u> Describer<'c, 'u> {
    pub fn new(context: &'c Context<'u>, body: &'c Body<'c, 'u>, symbol: Symbol, slots: usize) -> Self {
        let is_lambda = body.subject.parent().is_some_and(is_closure);
        let mut facts = Builder::new(symbol, &if is_lambda { "lambda".into() } else { body.subject.name() }, slots);
        let world = facts.borrow(Object::WORLD, body.span);
        let world = facts.follow(world, Path::Inside, body.span);
        let sites = Sites::new(context.eligibility, body);
        let has_moves = sites.are_wanted && body.may_move();
        let (names, lifetimes, conditions, pending, gaps) = Default::default();
        let control = Control { floor: Some(Object::of_slot(slots)[0]), ..Control::default() };
        Describer {
            body,
            context,
            facts,
            sites,
            world,
            has_moves,
            names,
            lifetimes,
            control,
            conditions,
            pending,
            gaps,
        }
    }

    pub fn finish(mut self) -> Described {
        let text = self.sites.finish(&mut self.facts, !self.gaps.has_unknown_flow && !self.gaps.has_unknown_code);
        if self.body.subject.has_internal_linkage() {
            self.facts.hide();
        }
        Described { function: self.facts.finish(self.body.whole()), text: self.body.file.zip(text) }
    }

    pub fn push(&mut self, op: Op, span: Span) {
        self.facts.push(op, span);
    }

    pub fn push_call(&mut self, key: Symbol, arguments: Vec<Option<Argument>>, span: Span) {
        self.push(Op::Call(Box::new(sysm_facts::Call::new(key, arguments))), span);
    }

    /// A call that takes nothing but the object at `at`, and may change that.
    pub fn call_on(&mut self, key: Symbol, at: Pointer, span: Span) {
        self.push_call(key, vec![None, Some(Argument::new(at, Passing::Mutable))], span);
    }

    /// Whether what is described here runs once, and just where it stands among the operations.
    pub fn is_in_order(&self) -> bool {
        self.gaps.unsequenced_depth == 0 && self.gaps.opaque_depth == 0
    }

    pub fn site_count(&self) -> usize {
        self.facts.function().sites.len()
    }

    /// The statement that is being described.
    pub fn statement_span(&self) -> Span {
        self.facts.function().statements.last().map_or(self.span, |&(_, span)| span)
    }

    /// A pointer to any part of what `at` points to.
    pub fn inside(&mut self, at: Pointer, span: Span) -> Pointer {
        self.facts.follow(at, Path::Inside, span)
    }

    /// A pointer to all that `at` leads to.
    pub fn reach(&mut self, at: Pointer, span: Span) -> Pointer {
        self.facts.follow(at, Path::Reach, span)
    }

    pub fn mark_visited(&mut self, name: &Cursor<'u>) {
        let at = name.location().filter(|at| Some(at.file) == self.file);
        self.gaps.visited_names.extend(at.map(|at| at.offset));
    }

    pub fn mark_all_visited(&mut self, span: Span) {
        self.gaps.visited_names.extend(self.body.token_offsets(span));
    }

    pub fn symbol(&self, ty: Type<'u>) -> Symbol {
        self.types.symbol(ty)
    }

    pub fn allocate(&mut self, ty: Symbol, storage: Storage, span: Span) -> Pointer {
        self.allocate_object(ty, storage, span).1
    }

    pub fn allocate_object(&mut self, ty: Symbol, storage: Storage, span: Span) -> (Object, Pointer) {
        self.facts.local(Variable::new("", ty, span).stored(storage))
    }

    /// An object to keep pointers in for a moment.
    pub fn scratch(&mut self, span: Span) -> Pointer {
        self.allocate(Symbol::ANY, Storage::Temporary, span)
    }

    pub fn follow(&mut self, from: Pointer, path: Path, span: Span) -> Pointer {
        self.facts.follow(from, path, span)
    }

    pub fn load(&mut self, from: Pointer, span: Span) -> Pointer {
        self.facts.load(from, span)
    }

    pub fn store(&mut self, at: Pointer, value: Option<Pointer>, span: Span) {
        if let Some(value) = value {
            self.push(Op::Store { at, value }, span);
        }
    }

    /// A pointer that may be any of these.
    pub fn union(&mut self, pointers: impl IntoIterator<Item = Pointer>, span: Span) -> Pointer {
        let pointers = Vec::from_iter(pointers);
        if let [only] = pointers[..] {
            return only;
        }
        let into = self.facts.pointer();
        pointers.into_iter().for_each(|from| self.push(Op::Flow { into, from, path: Path::Same }, span));
        into
    }

    pub fn escape(&mut self, value: Option<Pointer>, span: Span) {
        self.store(self.world, value, span);
    }

    pub fn escape_contents(&mut self, at: Pointer, span: Span) {
        let held = self.load(at, span);
        self.escape(Some(held), span);
    }

    pub fn may_use(&mut self, at: Pointer, span: Span) {
        self.push(Op::Read { at, need: Need::Possible }, span);
    }

    /// A use that needs the value. A smart pointer that was moved from is null, which is a value.
    pub fn need(&mut self, value: Value, ty: Type<'u>, span: Span) {
        let types = self.types;
        let is_certain = types.is_emptied_by_move(ty) && !types.shape(ty).is_nullable();
        let need = if is_certain { Need::Certain(self.symbol(ty)) } else { Need::Possible };
        if let Some(at) = value.at() {
            self.push(Op::Read { at, need }, value.name.unwrap_or(span));
        }
    }

    pub fn write(&mut self, at: Pointer, ty: Type<'u>, span: Span) {
        self.push(Op::Write { at, ty: self.types.written(ty) }, span);
    }

    pub fn change_anything(&mut self, span: Span) {
        self.push(Op::Write { at: self.world, ty: Symbol::ANY }, span);
    }

    /// Reads a value of type `ty` that is no class, and gives where it points.
    pub fn rvalue(&mut self, value: Value, ty: Type<'u>, span: Span) -> Option<Pointer> {
        match value.category {
            Category::NoPointee => None,
            Category::Address(to) => Some(to),
            Category::Object(at) if ty.element().is_some() => Some(self.follow(at, Path::Inside, span)),
            Category::Object(at) => {
                if !self.is_own_scalar(value) {
                    self.may_use(at, value.name.unwrap_or(span));
                }
                self.types.holds_pointers(ty).then(|| self.load(at, span))
            }
        }
    }

    /// Whether it is a whole variable that is no class, so that no edit is about it.
    pub fn is_own_scalar(&self, value: Value) -> bool {
        value.owner.is_some_and(|owner| self.lifetimes.scalars.contains(&owner))
    }

    /// The address of the object. A prvalue is materialised as a temporary.
    pub fn address(&mut self, value: Value, ty: Type<'u>, span: Span) -> Pointer {
        value.at().unwrap_or_else(|| {
            let (to, at) = (self.rvalue(value, ty, span), self.allocate(self.symbol(ty), Storage::Temporary, span));
            self.store(at, to, span);
            at
        })
    }

    /// The object that a pointer of this value leads to. A null pointer leads to none.
    pub fn dereference(&mut self, to: Option<Pointer>) -> Value {
        Value::object(to.unwrap_or_else(|| self.facts.pointer()))
    }

    /// Anything may be done to the value, and to all that it leads to.
    pub fn unknown(&mut self, value: Value, span: Span) {
        match value.category {
            Category::NoPointee => self.change_anything(span),
            Category::Address(at) | Category::Object(at) => self.push(Op::Unknown { at }, span),
        }
    }

    /// A value of type `ty` about which nothing is known.
    pub fn anything(&self, ty: Type<'u>) -> Value {
        if ty.is_void() { Value::default() } else { Value::object(self.world) }
    }
}

pub(super) fn storage_of(parameter: Type<'_>) -> Storage {
    match parameter.referent() {
        Some(_) if parameter.is_rvalue_reference() => Storage::Offered,
        None if parameter.is_class() => Storage::Given,
        _ => Storage::Outside,
    }
}
