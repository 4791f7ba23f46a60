//! The resolved form: what a program means, with nothing left to look up. Every stage after the parser reads this.
//!
//! - **Names are gone.** Each is a [`Place`], a [`FunctionId`] or a [`Builtin`]. A capture is a field of the closure.
//! - **Access is explicit.** A place is either [read](ExprKind::Read) where it lies, or [taken](ExprKind::Take) with a bid.
//! - **Order is explicit.** The parts of a node are listed in the order that they run, and the node acts after the
//!   last. An operand keeps the value that it had in its turn; [`Changes`] says when that takes a copy.
//! - **Sugar is gone**: brackets, short captures, default bids, bare `return`, declarations among the statements,
//!   and `+=` on a name, which is an assignment of a sum.
//! - **There is no static error.** Built-ins have their arity, jumps have a target, and `ref` is only bid for an
//!   argument of a [`Call`], or for what an assignment or a `for` puts in a whole slot.
//!
//! Chains of operators and of `else if` are flat, so a walk recurses only as deep as the text's brackets nest.
//! Spans serve messages, and no meaning depends on the text.

mod changes;
mod tree;

pub use changes::Changes;
pub use sysm_base::flow::{Ask, Bid};
pub use tree::*;

pub use crate::builtin::{Builtin, Service};
pub use crate::syntax::{BinaryOp, UnaryOp};
