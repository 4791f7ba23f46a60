//! A function as a program holds it. Most are never decoded in a run whose memo knows them.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::{Function, Memo, Symbol};

#[derive(Debug)]
pub struct Body {
    /// A hash of all of it.
    pub(crate) contents: Symbol,
    pub(crate) symbol: Symbol,
    /// The keys of what it calls.
    pub(crate) callees: Vec<Symbol>,
    function: OnceLock<Function>,
    encoded: Vec<u8>,
}

fn outline(function: &Function) -> (Symbol, Vec<Symbol>) {
    (function.symbol, Vec::from_iter(BTreeSet::from_iter(function.calls().map(|(_, call)| call.callee))))
}

impl Body {
    pub(crate) fn new(function: Function) -> Self {
        let (symbol, callees) = outline(&function);
        Body { contents: Symbol::named(&function), symbol, callees, function: function.into(), encoded: Vec::new() }
    }

    /// Takes a function in postcard's encoding, and a hash of that. `None` if it is no function.
    pub fn encoded(bytes: &[u8], contents: Symbol, memo: &Memo) -> Option<Self> {
        let function = OnceLock::new();
        let (symbol, callees) = memo.recall(("outline", contents), || {
            postcard::from_bytes(bytes).ok().map(|decoded| outline(function.get_or_init(|| decoded)))
        })?;
        let encoded = if function.get().is_some() { Vec::new() } else { bytes.into() };
        Some(Body { contents, symbol, callees, function, encoded })
    }

    pub(crate) fn function(&self) -> &Function {
        self.function.get_or_init(|| postcard::from_bytes(&self.encoded).expect("it was decoded for its outline"))
    }
}
