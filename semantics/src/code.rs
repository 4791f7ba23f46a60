//! Compiled programs: register code in which one instruction is one small step.
//!
//! A frame's registers are its variables, then a view of its closure, then temporaries. An instruction
//! that uses a temporary leaves no cell in it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use sysm_base::{Source, Span};
use sysm_calculus::resolved::{BinaryOp, Builtin, Parameter, UnaryOp};

/// An index from the base of the frame.
pub type Register = u32;
/// An interned field name.
pub type Symbol = u32;
/// The index of an instruction.
pub type Address = u32;

/// A run of [`Compiled::fields`].
#[derive(Clone, Copy, Debug)]
pub struct Fields {
    pub start: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub root: Register,
    pub path: Fields,
}

impl From<Register> for Place {
    fn from(root: Register) -> Place {
        Place { root, path: Fields { start: 0, count: 0 } }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Register(Register),
    Integer(i32),
}

/// Leads from a value to one of its parts.
#[derive(Clone, Copy, Debug)]
pub enum Key {
    Field(Symbol),
    /// Never a variable.
    Index(Operand),
}

/// The part that an update overwrites.
#[derive(Debug)]
pub struct Target {
    pub place: Place,
    /// The first is an index.
    pub keys: Box<[Key]>,
    /// The variables that the update's indices and value name.
    pub named: Box<[Register]>,
    pub span: Span,
}

/// `count` temporaries in a row.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub first: Register,
    pub count: u32,
}

/// A tag of its own, rather than one packed into an operand, makes dispatch a single load.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Op {
    Integer {
        to: Register,
        value: i64,
    },
    Real {
        to: Register,
        value: f64,
    },
    Boolean {
        to: Register,
        value: bool,
    },
    Unit {
        to: Register,
    },
    Function {
        to: Register,
        routine: u32,
    },
    /// A string literal; only a view of it unless `owned`.
    String {
        to: Register,
        literal: u32,
        owned: bool,
    },
    /// A view of the place, which nothing changes before the view is used.
    Read {
        to: Register,
        from: Place,
    },
    /// A read that duplicates, since a later operand may change the place.
    Snapshot {
        to: Register,
        from: Place,
    },
    Copy {
        to: Register,
        from: Place,
    },
    Move {
        to: Register,
        from: Place,
    },
    Ref {
        to: Register,
        from: Place,
    },
    Write {
        to: Place,
        from: Register,
    },
    /// Overwrites one of [`Compiled::targets`], and frees its indices.
    Update {
        target: u32,
        from: Register,
    },
    /// Makes the temporary own what it views. That is a duplicate, unless it can be taken out of the coming update's
    /// `target` unnoticed.
    Claim {
        value: Register,
        target: u32,
    },
    Null {
        to: Place,
    },
    Discard {
        from: Register,
    },
    Observe {
        value: Operand,
        name: u32,
    },
    Unary {
        operator: UnaryOp,
        to: Register,
        value: Operand,
    },
    Binary {
        operator: BinaryOp,
        to: Register,
        left: Operand,
        right: Operand,
    },
    List {
        to: Register,
        elements: Window,
    },
    /// A record, or with a `routine` a closure.
    Record {
        to: Register,
        first: Register,
        names: Fields,
        routine: Option<u32>,
    },
    Len {
        to: Register,
        value: Operand,
    },
    /// A part of a list, string or dict; perhaps only a view of it unless `owned`.
    At {
        owned: bool,
        to: Register,
        list: Operand,
        index: Operand,
        /// The target of the next statement, if that overwrites the part without looking at it.
        overwritten_by: Option<u32>,
    },
    /// A dependent of a value that has no name; perhaps only a view of it unless `owned`.
    Field {
        to: Register,
        from: Operand,
        name: Symbol,
        owned: bool,
        overwritten_by: Option<u32>,
    },
    Range {
        to: Register,
        end: Operand,
    },
    Append {
        to: Register,
        list: Register,
        element: Register,
    },
    Concat {
        to: Register,
        list: Register,
        tail: Register,
    },
    Put {
        to: Register,
        list: Register,
        index: Operand,
        element: Register,
    },
    /// Any other built-in. What it takes is in temporaries, and operands that it lacks are 0. Unless `owned`, `get` may
    /// give a view.
    Builtin {
        builtin: Builtin,
        owned: bool,
        to: Register,
        operands: [Operand; 3],
    },
    Jump {
        target: Address,
    },
    /// Jumps if the Boolean equals `when`.
    Test {
        value: Operand,
        when: bool,
        target: Address,
    },
    /// Jumps if the comparison's result equals `when`.
    Compare {
        operator: BinaryOp,
        left: Operand,
        right: Operand,
        when: bool,
        target: Address,
    },
    /// Hands over the next element, or jumps. The position is in the register after `list`.
    Next {
        to: Register,
        list: Register,
        target: Address,
    },
    /// The arguments become the first registers of the new frame.
    Call {
        to: Register,
        callee: Place,
        arguments: Window,
    },
    CallFunction {
        to: Register,
        routine: u32,
        arguments: Window,
    },
    /// `from` is the highest register in use.
    Return {
        from: Register,
    },
    Halt,
}

impl Op {
    /// The register that gets an owned value by the end of this step. A call or a loop's round has none for certain.
    #[inline]
    pub fn result(&self) -> Option<Register> {
        use Op::*;
        match *self {
            Integer { to, .. } | Boolean { to, .. } | Unit { to } | Function { to, .. } | String { to, .. } => Some(to),
            Copy { to, .. } | Move { to, .. } | Unary { to, .. } | Binary { to, .. } => Some(to),
            List { to, .. } | Record { to, .. } | Len { to, .. } | At { to, .. } | Range { to, .. } => Some(to),
            Append { to, .. } | Concat { to, .. } | Put { to, .. } | Snapshot { to, .. } => Some(to),
            Real { to, .. } | Field { to, .. } | Builtin { to, .. } => Some(to),
            Update { .. } | Claim { .. } => None,
            Read { .. } | Ref { .. } | Write { .. } | Null { .. } | Discard { .. } | Observe { .. } => None,
            Jump { .. } | Test { .. } | Compare { .. } | Next { .. } | Halt => None,
            Call { .. } | CallFunction { .. } | Return { .. } => None,
        }
    }

    /// Where it may jump.
    pub fn target(&mut self) -> Option<&mut Address> {
        use Op::*;
        match self {
            Jump { target } | Test { target, .. } | Compare { target, .. } | Next { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// The source of an instruction.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The name of its place, if it has one.
    pub span: Span,
    pub operands: [Span; 3],
}

#[derive(Debug)]
pub struct CompiledRoutine<'p> {
    pub entry: Address,
    pub parameters: Box<[Parameter<'p>]>,
    /// How many registers are variables, which is also the register of the closure.
    pub variables: Register,
    pub registers: Register,
    /// The name of each slot.
    pub names: Vec<&'p str>,
    pub self_name: Option<&'p str>,
    /// The name of the library's function that it is a copy of. All its spans are then that name in the call.
    pub library_name: Option<&'p str>,
}

#[derive(Debug)]
pub struct Compiled<'p> {
    pub source: &'p Source,
    pub ops: Vec<Op>,
    pub origins: Vec<Origin>,
    /// The top level comes first, and starts at address 0.
    pub routines: Vec<CompiledRoutine<'p>>,
    pub fields: Vec<Symbol>,
    pub field_names: Vec<&'p str>,
    pub symbols: FxHashMap<&'p str, Symbol>,
    pub targets: Vec<Target>,
    pub literals: Vec<&'p str>,
    pub observed_names: Vec<Cow<'p, str>>,
    /// Whether there is a `ref` bid or ask. Without one, `fwd` changes nothing.
    pub has_aliases: bool,
    /// For each instruction, whether it may assign or change an alias or its owner.
    pub meets_aliases: Vec<bool>,
    /// The most fields in any place.
    pub longest_path: usize,
}

impl Compiled<'_> {
    #[inline(always)]
    pub fn symbols_of(&self, fields: Fields) -> &[Symbol] {
        &self.fields[fields.start as usize..][..fields.count as usize]
    }
}
