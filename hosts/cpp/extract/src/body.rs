//! What the text of a function adds to its facts: the way back from its sites to edits.

use serde::{Deserialize, Serialize};
use sysm_base::{Edit, Reason, Span};
use sysm_facts::{Object, Pointer, SiteId, Symbol};

/// The text behind one function's facts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BodyText {
    pub span: Span,
    /// One for each of its sites.
    pub sites: Vec<SiteText>,
    pub moves: Vec<WrittenMove>,
    /// The offsets of variables that are copied bit by bit, where `std::move` would change nothing.
    pub trivial_copies: Vec<u32>,
    pub no_references: Vec<NoReference>,
    /// Which overloads it calls, if an edit might change the type of something that it uses.
    pub overloads: Option<Symbol>,
    /// A hash of the type traits and constants that it evaluates, and of what it overrides.
    pub constants: Option<Symbol>,
    pub is_virtual: bool,
    /// It is an instantiation of a template.
    pub is_instantiated: bool,
    /// The name of that, with its template arguments.
    pub instance: Option<String>,
    /// Each of its `return`s gives a copy of an object that it didn't make, or an [`Origin::Returned`].
    pub is_getter: bool,
    /// For each such copy, a reference to its source that lasts until the function has ended.
    pub returned: Vec<SiteId>,
    pub stored: Vec<StoredParameter>,
    pub crossings: Vec<Crossing>,
    pub member_uses: Vec<MemberUse>,
    /// It is a copy constructor or a copy assignment.
    pub is_copy_operation: bool,
    /// Every copy of an object that may allocate, whether or not it has a site.
    pub copies: Vec<CopyText>,
}

/// A copy as a profile has to recognise it in a stack.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CopyText {
    /// Its source.
    pub span: Span,
    /// The source's class, with no scope or template arguments.
    pub class: String,
    /// The function itself runs the class's copy, and doesn't leave that to a library's function.
    pub is_direct: bool,
    /// It is a capture or in a braced list. GCC gives some of those the last line of their function.
    pub is_part: bool,
    pub to: Pointer,
}

/// A const reference parameter whose last use is a copy, and whose other uses leave no pointer to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredParameter {
    pub slot: usize,
    pub copy: SiteId,
    /// A reference that lasts from the entry to that copy.
    pub unchanged: SiteId,
    pub store: Store,
    /// The traits by which a mere call of a function object in it may change it.
    pub stateful: Vec<Symbol>,
    /// It is only handed on, to this slot of the call at this operation, and `copy` is what that would make.
    pub forwarded: Option<(u32, usize)>,
}

/// The part of an edit to a member that lies in one function, such as a write to a field that might be removed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemberUse {
    pub member: Symbol,
    pub name: Span,

    pub edit: Edit,
}

/// What a caller that can't move would lose if a stored parameter were a value, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Store {
    /// A move.
    Made,
    /// The capacity of the target, which a copy may reuse.
    Assigned,
    /// A copy, since there may be none.
    Possible,
}

/// An argument or the result of one call, whose callee might pass it another way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crossing {
    pub op: u32,
    pub slot: usize,
    pub origin: Origin,
}

/// What a [`Crossing`] is made from. The sites are hidden references, unless they say otherwise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    /// Nothing is known of it.
    Unknown,
    /// This call needs it passed as it is.
    Fixed,
    /// A new object, which one of the functions `by` may have made. As a result: it is made in its place.
    New { by: Vec<Symbol> },
    /// A copy of an object. `during` lasts through the call, and `before` up to it, if the other operands have effects.
    Named { copies: Vec<SiteId>, during: SiteId, before: Option<SiteId>, mutable: Option<Mutable> },
    /// A const reference to an object, which may be given as an rvalue. `as_move` is a move from it.
    Lent { during: Option<SiteId>, before: Option<SiteId>, is_offered: bool, as_move: Option<SiteId> },
    /// A result that is used as a temporary.
    Borrowed(Referents),
    /// A result that is made in a local variable, which might be a reference in its turn.
    Kept(Referents),
    /// A result that the caller returns, and might return as a reference in its turn.
    Returned(Referents),
}

/// An argument that a reference with no `const` could be bound to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mutable {
    /// The caller's variable that it lies in, which must then not become `const`.
    pub owner: Option<Object>,
}

/// Where the object lies that a function returns a copy of. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Referent {
    /// In `*this`.
    Object,
    /// In what that leads to.
    Behind,
    /// In what any argument leads to.
    Operands,
    /// In anything that other code can reach.
    World,
}

/// For each [`Referent`], a hidden reference that stands for the result of one call. At most one is asked for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Referents(pub(crate) [SiteId; 4]);

impl Referents {
    pub fn of(self, referent: Referent) -> SiteId {
        self.0[referent as usize]
    }
}

/// How a move is spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MoveForm {
    /// `std::move(x)`.
    #[default]
    Cast,
    /// `[x = std::move(x)]`.
    Capture,
    /// `return x`, once `x` isn't const.
    Implied,
    /// `std::make_move_iterator(…)` around each of these.
    Iterators([Span; 2]),
}

/// The text behind one site.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SiteText {
    pub form: MoveForm,
    /// The move needs this deleted.
    pub const_keyword: Option<Span>,
    /// And this `&`, which makes its source a reference.
    pub reference_sign: Option<Span>,
    /// It exists only for the analysis, and isn't reported to the user.
    pub is_hidden: bool,
    /// It is a move that only a change to a callee's signature would make.
    pub is_supposed: bool,
    pub is_cheap: bool,
    pub is_in_macro: bool,
    pub reference: Option<Reference>,
}

/// How to declare a variable `const&`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reference {
    pub edits: Vec<Edit>,
    /// It is the parameter in this slot, and its edits are those of all the declarations in the project.
    pub shared_slot: Option<usize>,
    /// That parameter is handed to something that wouldn't take a const one, whether or not that changes it.
    pub needs_mutable: bool,
    pub is_capture: bool,
    /// Its edits aren't those of a declaration alone.
    pub rewrite: Option<Rewrite>,
    /// It is a parameter of a function that another file could declare.
    pub needs_whole_program: bool,
    /// The expression that it is a copy of.
    pub source: Option<Span>,
}

/// An edit to an expression or a statement, which is proved as a reference is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rewrite {
    /// A string that is assigned a changed copy of itself is changed in place.
    Update,
    /// A temporary that is changed and copied into the result becomes a variable. This is proved as a move is.
    Result,
    /// A temporary copy gives way to its source.
    Temporary,
    /// A copy that is changed and stored back becomes a reference.
    WriteBack,
    /// A thread borrows an argument that it would copy.
    Loan,
}

/// A variable that is a copy, and that C++ itself keeps from being `const&`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NoReference {
    pub name: Span,
    pub type_name: String,
    pub reason: Reason,
    /// What lies behind that.
    pub cause: Option<String>,
    /// The expression that it is a copy of.
    pub source: Option<Span>,
}

/// A move that the text spells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WrittenMove {
    pub name: Span,
    pub cast: Span,
    /// The name alone would compile, as a copy.
    pub can_be_copy: bool,
}

/// A function's slots are its result, `this`, and then its parameters.
pub(crate) const THIS: usize = 1;
pub(crate) const FIRST_PARAMETER: usize = 2;
