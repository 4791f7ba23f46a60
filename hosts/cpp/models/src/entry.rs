//! The entries of a model file.

use serde::Deserialize;

use crate::term::{Flow, Term};

/// What the objects of a library's class are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// It holds no pointer to the program's objects, and a move is no cheaper than a copy.
    Plain,
    /// It owns characters. No pointer to them is valid once it has been moved from.
    Text,
    /// It owns values of its template arguments. Pointers to them stay valid through a move or a swap.
    Container,
    /// It holds only values of its template arguments.
    Wrapper,
    /// It points to something that it doesn't own, as an iterator does.
    View,
    /// It alone owns what it points to.
    Unique,
    /// It owns what it points to together with others.
    Shared,
    /// It owns a value of any type.
    Erased,
    /// It may point anywhere, and is never copied.
    Stream,
    /// It may point anywhere, and its destructor has side effects, as that of a lock or a thread has.
    Guard,
}

/// Where a library's declarations are. A built-in entry fits no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// In system headers.
    System,
    /// In the headers under a folder of this name.
    Folder(&'static str),
    /// In the system headers under such a folder, or in a header that has one of these titles near its start. A
    /// project may have a folder of that name too.
    Titled { folder: &'static str, titles: &'static [&'static str] },
}

/// A `[[type]]` entry.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TypeModel {
    /// Qualified names.
    pub names: Vec<String>,
    pub kind: Kind,
    /// The class is only as described with one of these as its last template argument, if any are given.
    #[serde(default)]
    pub allocators: Vec<String>,
    /// Reading through it moves from what it points to.
    #[serde(default)]
    pub moves_elements: bool,
    /// Its first template argument is a key, its second a value, and its elements are pairs of them.
    #[serde(default)]
    pub is_map: bool,
    /// It may refuse an element, since it has an equal one.
    #[serde(default)]
    pub may_refuse: bool,
    /// Its destructor only unlocks.
    #[serde(default)]
    pub is_lock: bool,
    /// It is a reference-counted view, so a move is cheaper than a copy and leaves it null.
    #[serde(default)]
    pub is_counted: bool,
    /// Its template arguments may be references. A built-in entry for a container or a wrapper doesn't hold otherwise.
    #[serde(default)]
    pub takes_references: bool,
    /// It steps through its first template argument, so a built-in entry holds only if that is understood too.
    #[serde(default)]
    pub adapts: bool,
    /// It is a tree of its like. It also owns what its fields point to, and its elements are of its own type.
    #[serde(default)]
    pub is_recursive: bool,
    /// It also owns objects of types that its template arguments don't name.
    #[serde(default)]
    pub is_opaque: bool,
    /// It is a view, and an assignment to it writes to what it points to.
    #[serde(default)]
    pub is_proxy: bool,
    /// Its copy may have the elements in another order.
    #[serde(default)]
    pub is_reordered: bool,
    /// It allocates only if one of the template arguments at these positions, from 1, is negative. Else it is a wrapper.
    #[serde(default)]
    pub sized_by: Vec<u32>,
    /// Its parts aren't its template arguments, but the list of types from which this field's type is computed.
    pub parts_from: Option<String>,
    /// Where its library is, if it is built in.
    #[serde(skip)]
    pub home: Option<Home>,
}

/// The arguments that a function copies, and would move instead if they were rvalues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Copies {
    /// The last, where it has the type of an element, a key or an alternative of `this` or the result.
    Last,
    /// Each, into the part of `this` or the result that has its position.
    Each,
    /// All go to a constructor of an element of `this` or the result.
    Emplaced,
    /// All but the first, which is a position, go to such a constructor.
    EmplacedAt,
    /// Each is kept as a value of its own type.
    Kept,
}

/// What a function does with the functions and function objects among its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Calls {
    /// It calls them before it returns, with anything that its arguments reach.
    Now,
    /// They may be called, copied or destroyed at any later time.
    Later,
    /// `this` holds a type-erased function, and it calls that with the arguments.
    This,
}

/// One end of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    /// Its front.
    First,
    /// Its back, or the top of a stack.
    Last,
    /// Its one element, as an `optional` has.
    Only,
}

/// A `[[function]]` entry. The function may read all that its arguments reach, and does nothing else but this.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FunctionModel {
    /// The classes or namespaces that it is in, if `names` doesn't say.
    #[serde(default)]
    pub of: Vec<String>,
    /// Its names. A constructor is `new`.
    pub names: Vec<String>,
    /// The numbers of arguments that the entry is for, without `this` and default arguments; none for any.
    #[serde(default)]
    pub arity: Vec<usize>,
    /// Where pointers go.
    #[serde(default)]
    pub flows: Vec<Flow>,
    /// Where elements go while pointers to them stay valid.
    #[serde(default)]
    pub moves: Vec<Flow>,
    /// What it changes, in a way that depends on the old value.
    #[serde(default)]
    pub changes: Vec<Term>,
    /// What it may change, or only tests, so that it may be given an object that was moved from.
    #[serde(default)]
    pub fills: Vec<Term>,
    /// Its result points to an object of the library's, which each call overwrites.
    #[serde(default)]
    pub reuses_result: bool,
    /// It leaves nothing of the old value of `this`.
    #[serde(default)]
    pub refills: bool,
    /// It may be given an object that was moved from, and changes nothing.
    #[serde(default)]
    pub tests: bool,
    /// It leaves an rvalue argument usable.
    #[serde(default)]
    pub spares: bool,
    /// It sets or returns the capacity of `this`, which outlasts a refill.
    #[serde(default)]
    pub reserves: bool,
    /// It returns the reference count.
    #[serde(default)]
    pub counts_shares: bool,
    /// It reveals whether the shared object is alive, now or through a weak pointer later.
    #[serde(default)]
    pub watches_shares: bool,
    /// It gives a reference to the element at this end of `this`.
    pub gives: Option<End>,
    /// Its result may be a copy of the only element of `this`, which its overload for rvalues moves.
    #[serde(default)]
    pub yields: bool,
    /// It removes the element at this end of `this`, without reading that or throwing first.
    pub removes: Option<End>,
    /// Its last two arguments may be iterators, whose elements it copies or moves into `this`.
    #[serde(default)]
    pub takes_range: bool,
    /// It doesn't read the text that is its second argument, and has replaced that if the stream that it gives is good.
    #[serde(default)]
    pub extracts: bool,
    /// Its result is its first argument as it is, or as an rvalue.
    #[serde(default)]
    pub casts: bool,
    /// Which arguments would be moved if they were rvalues.
    pub copies: Option<Copies>,
    /// What it does with function objects.
    pub calls: Option<Calls>,
    /// Library classes whose virtual methods it calls.
    #[serde(default)]
    pub runs: Vec<String>,
    /// It reads or writes a file, at whose other end another thread may be.
    #[serde(default)]
    pub uses_file: bool,
    /// What it can lead to another thread: `FILE` for those calls, or a class that calls have in `runs`.
    #[serde(default)]
    pub connects: Vec<String>,
    /// It starts a thread.
    #[serde(default)]
    pub starts_thread: bool,
    /// Where its library is, if it is built in.
    #[serde(skip)]
    pub home: Option<Home>,
}

impl FunctionModel {
    /// Whether it changes nothing and calls nothing.
    pub fn only_reads(&self) -> bool {
        self.changes.is_empty()
            && self.fills.is_empty()
            && !self.refills
            && !self.reuses_result
            && self.calls.is_none()
            && self.runs.is_empty()
            && !self.uses_file
    }

    /// What it changes or fills.
    pub fn changed(&self) -> impl Iterator<Item = &Term> + Clone {
        self.changes.iter().chain(&self.fills)
    }

    /// The sources of all its flows.
    pub fn sources(&self) -> impl Iterator<Item = &Term> {
        self.flows.iter().flat_map(|flow| &flow.sources)
    }

    /// Every qualified name that the entry is for.
    pub fn qualified_names(&self) -> Vec<String> {
        if self.of.is_empty() {
            return self.names.clone();
        }
        self.of.iter().flat_map(|scope| self.names.iter().map(move |name| format!("{scope}::{name}"))).collect()
    }
}
