//! Compiled programs: register code in which one instruction is one small step.
//!
//! A frame's registers are its variables, then a view of its closure, then temporaries. An instruction
//! that uses a temporary leaves no cell in it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use sysm_base::{Source, Span};
use sysm_calculus::resolved::{BinaryOp, Parameter, UnaryOp};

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

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Register(Register),
    Integer(i32),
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
    At {
        to: Register,
        list: Operand,
        index: Operand,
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
    pub operands: [Span; 2],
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
    pub literals: Vec<&'p str>,
    pub observed_names: Vec<Cow<'p, str>>,
    /// Whether there is a `ref` bid or ask. Without one, `fwd` changes nothing.
    pub has_aliases: bool,
    /// The most fields in any place.
    pub longest_path: usize,
}

impl Compiled<'_> {
    #[inline(always)]
    pub fn symbols_of(&self, fields: Fields) -> &[Symbol] {
        &self.fields[fields.start as usize..][..fields.count as usize]
    }
}
