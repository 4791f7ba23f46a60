//! One function.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sysm_base::Span;
use sysm_base::flow::Fact;

use crate::{Call, FieldId, Hint, Level, Node, Number, Object, Pointer, Site, SiteId, Symbol};

/// Who owns an object, and how long it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Storage {
    /// A variable of this call, which ends before the call does.
    Local,
    /// A value with no name.
    Temporary,
    /// Any number of allocations.
    Heap,
    /// A parameter that the caller made for this call alone.
    Given,
    /// An object of the caller's, which the caller may have finished with.
    Offered,
    /// Objects that outlast the call, and may be the same as any other such.
    Outside,
    /// No object, but a mark on the plain pointers that one operation gets from a share of this type.
    Pointee,
}

/// What is known of an [`Object`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub ty: Symbol,
    /// Its name in the text.
    pub span: Span,
    pub storage: Storage,
    /// The language forbids any change to it once it is made.
    pub is_constant: bool,
    /// It stands for something that lasts longer than it does. It has escaped if an object before this one leads to it.
    pub floor: Option<Object>,
}

impl Variable {
    /// A local variable.
    pub fn new(name: &str, ty: Symbol, span: Span) -> Self {
        Variable { name: name.into(), ty, span, storage: Storage::Local, is_constant: false, floor: None }
    }

    #[must_use]
    pub fn stored(self, storage: Storage) -> Self {
        Variable { storage, ..self }
    }
}

/// A field that shares its bytes with no other.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    /// Every function knows it by this.
    pub symbol: Symbol,
    pub name: String,
    pub ty: Symbol,
    /// It is private, and may be worth a reference.
    pub member: Option<Box<Member>>,
}

impl Field {
    pub fn new(symbol: Symbol, name: &str, ty: Symbol) -> Self {
        Field { symbol, name: name.into(), ty, member: None }
    }
}

/// A field that only its own class's functions can name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Member {
    /// It is the same in every unit.
    pub symbol: Symbol,
    /// The type of its class.
    pub class: Symbol,
    /// The traits by which code that isn't described may change it, or end its object.
    pub exposures: Vec<Symbol>,
}

/// How one address leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Path {
    Same,
    Field(FieldId),
    /// As to a field. An object that a call makes has no true fields, so it can have this wherever the address lies in it.
    Portion(FieldId),
    /// To any part, such as an element.
    Inside,
    /// To any part of the whole object that it lies in.
    Around,
    /// To itself, and on through any number of stored pointers.
    Reach,
}

/// Why a value is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Need {
    /// Something may use it.
    Possible,
    /// All of this type is used, so that it is an error if it was moved from.
    Certain(Symbol),
    /// A destructor may use it.
    Destructor,
    /// It keeps something alive, whose release could be noticed here.
    Alive,
    /// It keeps something alive into a new full-expression, by when a parameter that it was moved into is destroyed.
    Outlasts,
    /// It keeps something alive until here, which the source would have to do for a reference. This blocks no move.
    Scope,
}

impl Need {
    /// Whether the value only has to be there, for what it has a share in, and nothing looks at it.
    pub fn only_keeps_alive(self) -> bool {
        matches!(self, Need::Alive | Need::Outlasts | Need::Scope)
    }
}

/// One operation. The crate's front page gives their meanings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    Borrow { into: Pointer, object: Object },
    Flow { into: Pointer, from: Pointer, path: Path },
    Load { into: Pointer, from: Pointer },
    Store { at: Pointer, value: Pointer },
    Read { at: Pointer, need: Need },
    Write { at: Pointer, ty: Symbol },
    Refill { at: Pointer, ty: Symbol },
    Destroy { at: Pointer, ty: Symbol },
    End { at: Pointer },
    Copy { from: Pointer, to: Pointer, site: Option<SiteId>, has_pointers: bool },
    Move { from: Pointer, to: Pointer, ty: Symbol, has_pointers: bool },
    Alias { site: SiteId, variable: Object, source: Pointer },
    Identify { at: Pointer, against: Option<Pointer> },
    Call(Box<Call>),
    Unknown { at: Pointer },
    Fact(Box<Fact>),
    Hint(Hint),
}

/// Operations that run one after another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Block {
    /// Its range of [`Function::ops`].
    pub ops: Range<u32>,
    pub successors: Vec<u32>,
}

/// A branch or a loop. This matters only to messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Region {
    /// Its range of [`Function::blocks`].
    pub blocks: Range<u32>,
    /// The text that introduces it.
    pub head: Span,
    pub is_loop: bool,
}

/// One body. [`crate::Builder`] makes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Function {
    /// What calls name it by. Where several bodies have one symbol, a call may run any of them.
    pub symbol: Symbol,
    pub name: String,
    pub span: Span,
    /// How many arguments it takes. The first is where its result goes.
    pub slots: usize,
    /// Whether another unit could call it.
    pub is_exported: bool,
    /// Code that wasn't read may call it, if the program has any of these [`crate::Unit::traits`].
    pub unread_callers: Vec<Symbol>,
    pub pointers: usize,
    /// The two escape roots, the objects of each slot, then its own.
    pub objects: Vec<Variable>,
    pub fields: Vec<Field>,
    /// Its operations, each with the text that it stands for.
    pub ops: Vec<(Op, Span)>,
    /// Its blocks, in the order of their operations. It starts in the first.
    pub blocks: Vec<Block>,
    /// Ranges of operations that may run in any order, as the bounds between them; and whether the
    /// language itself leaves that order open.
    pub unordered: Vec<(Vec<u32>, bool)>,
    pub sites: Vec<Site>,
    /// The integers that its hints are about.
    pub numbers: Vec<Number>,
    /// Its branches and loops, outer ones first.
    pub regions: Vec<Region>,
    /// Each statement's first operation and text.
    pub statements: Vec<(u32, Span)>,
}

impl Function {
    pub fn variable(&self, object: Object) -> &Variable {
        &self.objects[object.index()]
    }

    /// One that a call makes is on the heap.
    pub fn storage(&self, object: Object) -> Storage {
        self.objects.get(object.index()).map_or(Storage::Heap, |variable| variable.storage)
    }

    /// Whether `object` stands for just one object at a time.
    pub fn is_single(&self, object: Object) -> bool {
        self.slot_of(object).is_some() || matches!(self.storage(object), Storage::Local | Storage::Temporary)
    }

    /// Its calls, each with the index of its operation.
    pub fn calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        let ops = self.ops.iter().enumerate();
        ops.filter_map(|(index, (op, _))| if let Op::Call(call) = op { Some((index, &**call)) } else { None })
    }

    /// How many statements have begun by the operation `op`.
    pub fn statement_number(&self, op: usize) -> usize {
        self.statements.partition_point(|&(first, _)| first as usize <= op)
    }

    /// Whether it may move from something, itself or by a call.
    pub fn may_take(&self) -> bool {
        self.ops.iter().any(|(op, _)| match op {
            Op::Call(call) => call.given().any(|(_, argument)| argument.cast.is_some()),
            _ => matches!(op, Op::Hint(Hint::Taken { .. } | Hint::Runs { .. })),
        })
    }

    /// What callers know `object` as, unless it is the function's own.
    pub fn node(&self, object: Object) -> Option<Node> {
        let Some(offset) = object.0.checked_sub(2) else {
            return Some(if object == Object::WORLD { Node::World } else { Node::Unseen });
        };
        let (slot, level) = (offset / Object::PER_SLOT, offset % Object::PER_SLOT);
        ((slot as usize) < self.slots).then(|| Node::Argument(slot as u16, Level::OBJECTS[level as usize]))
    }

    /// The slot of the argument that points to `object`.
    pub fn slot_of(&self, object: Object) -> Option<usize> {
        if let Some(Node::Argument(slot, Level::Inside)) = self.node(object) { Some(slot.into()) } else { None }
    }
}
