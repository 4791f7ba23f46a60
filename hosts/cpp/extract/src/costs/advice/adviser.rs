//! Runs each kind of advice on each function, and finds the functions that loops call.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::Symbol;

use crate::costs::advice::clue::{Clue, Findings};
use crate::costs::advice::{boxed, conversion, field, getter, reserve, sink};
use crate::costs::code::Code;
use crate::costs::copies::Copy;
use crate::notes::Lead;
use crate::tree::Cursor;

#[derive(Default)]
pub(crate) struct Adviser<'u> {
    traits: Vec<Symbol>,
    called_in_loops: Vec<Cursor<'u>>,
    /// For each function, those that it calls and the traits that hold if a loop calls it.
    functions: FxHashMap<Cursor<'u>, (Vec<Cursor<'u>>, Vec<Symbol>)>,
}

impl<'u> Adviser<'u> {
    pub fn review<'c>(&mut self, code: &Code<'c, 'u>, copies: &[Copy<'c, 'u>]) -> Vec<Lead> {
        let mut found = Findings::default();
        let copies = Vec::from_iter(copies.iter().copied().filter(|copy| code.is_spelled_out(copy.maker)));
        conversion::review(code, &copies, &mut found);
        field::review(code, &copies, &mut found);
        boxed::review(code, &copies, &mut found);
        getter::review(code, &copies, &mut found);
        reserve::review(code, &mut found);
        sink::review(code, &mut found);
        let mut callees = Vec::new();
        for &call in &code.nodes {
            let Some(callee) = call.callee().filter(|callee| !callee.is_in_system_header()) else { continue };
            if code.is_in_loop(call) { &mut self.called_in_loops } else { &mut callees }.push(callee.canonical());
        }
        self.traits.extend(found.traits);
        self.functions.insert(code.subject.canonical(), (callees, found.if_repeated));
        found.leads
    }

    pub fn traits(mut self) -> Vec<Symbol> {
        let mut seen = FxHashSet::default();
        while let Some(function) = self.called_in_loops.pop() {
            if seen.insert(function) {
                let (callees, traits) = self.functions.remove(&function).unwrap_or_default();
                self.called_in_loops.extend(callees);
                self.traits.extend(traits.into_iter().chain([Clue::Repeated.of(function)]));
            }
        }
        self.traits
    }
}
