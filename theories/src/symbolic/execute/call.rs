//! Calls: followed into the callee where it is known, and otherwise left uninterpreted.

use std::collections::BTreeSet;
use std::rc::Rc;

use sysm_calculus::scope::Binding;
use sysm_calculus::syntax::{Ask, Call};

use super::alias::Holder;
use super::{Executor, Loops, Run};
use crate::logic::{FALSE, Op, Sort, TRUE, Term};
use crate::symbolic::cell::{BASE, Cell, MOVED, NUMBER, Tag, Value};

/// No call is followed from deeper than this when unrolling, or than the second when summarising.
const DEEPEST_UNROLLED: usize = 200;
const DEEPEST_SUMMARISED: usize = 8;

impl<'a> Executor<'a> {
    /// Runs one function on any closure and any arguments. A hole that a move leaves in the closure counts as used.
    pub fn function(mut self, index: usize) -> Run {
        let values = self.values;
        let unknown = || values.unknown(values.terms.variable(Sort::Int, None));
        let function = self.functions.bodies[index].0.function;
        let mut closure = values.plain(Tag::Function);
        closure.slots[NUMBER] = self.terms.int(self.functions.code(index));
        closure.slots[BASE] = self.terms.variable(Sort::Int, None);
        for capture in function.iter().flat_map(|function| &function.captures) {
            closure.fields.insert(self.functions.program.text(capture.name).into(), Rc::new(unknown()));
        }
        let arguments: Vec<Value> =
            function.iter().flat_map(|each| &each.parameters).map(|_| Rc::new(unknown())).collect();
        let (_, closure) = self.follow(index, values.seal(closure), &arguments);
        self.refuse_hole(FALSE, values.marked(&closure, MOVED));
        self.run
    }

    pub(super) fn call(&mut self, call: &'a Call) -> Value {
        let (values, terms) = (self.values, self.terms);
        let (mut arguments, mut lent) = (Vec::new(), Vec::new());
        for argument in &call.arguments {
            arguments.push(self.evaluate(argument));
            if let Some(name) = self.aliased(argument) {
                lent.push(Holder::Site(name.root.start));
                self.bind(Holder::Site(name.root.start), self.lend(name));
            }
        }
        if let Binding::Builtin(builtin) = self.scope().resolve(call.callee.root) {
            return self.builtin(builtin, &arguments);
        }
        let (callee, place) = self.read_to_change(&call.callee);
        for holder in lent {
            self.need_valid(holder);
            self.bind(holder, Vec::new());
        }
        self.require(values.is(&callee, Tag::Function));
        let mut done = Vec::new();
        let known = self.possible_callees(callee.slots[NUMBER]);
        for target in known.into_iter().map(Some).chain([None]) {
            if self.is_dead() {
                break;
            }
            let is_it =
                target.map_or(TRUE, |index| terms.equal(callee.slots[NUMBER], terms.int(self.functions.code(index))));
            let others = self.fork(terms.not(is_it));
            if !self.is_dead() {
                let (result, closure) = self.invoke(target, &callee, &arguments);
                if let Some(place) = &place {
                    self.store(place, closure);
                }
                self.state.variables.push(result);
                done.push((is_it, self.state.clone()));
            }
            self.state = others;
        }
        self.state.variables.push(values.hole(false));
        done.into_iter().rev().for_each(|(is_it, state)| self.join_by(is_it, state));
        self.state.variables.pop().unwrap_or(callee)
    }

    /// The functions whose codes are among the values that `code` chooses from.
    fn possible_callees(&self, code: Term) -> BTreeSet<usize> {
        let (mut pending, mut seen, mut callees) = (vec![code], BTreeSet::new(), BTreeSet::new());
        while let Some(term) = pending.pop()
            && self.terms.spend(1)
        {
            match self.terms.parts(term, &Op::Ite) {
                Some([_, one, other]) => pending.extend([one, other].into_iter().filter(|&part| seen.insert(part))),
                None => callees.extend(self.terms.as_int(term).and_then(|code| self.functions.with_code(code))),
            }
        }
        callees
    }

    /// The result of a call, and the callee afterwards.
    fn invoke(&mut self, target: Option<usize>, callee: &Value, arguments: &[Value]) -> (Value, Value) {
        let active = self.frames.iter().filter(|(body, _)| Some(*body) == target);
        let is_followed = match self.loops {
            Loops::Unroll(rounds) => {
                let forks: BTreeSet<Term> = active.map(|(_, reached)| *reached).collect();
                forks.len() <= rounds as usize && self.frames.len() < DEEPEST_UNROLLED
            }
            Loops::Summarise => active.count() == 0 && self.frames.len() < DEEPEST_SUMMARISED,
            Loops::SummariseCalls => false,
        };
        match target {
            Some(index) if is_followed => self.follow(index, callee.clone(), arguments),
            _ if matches!(self.loops, Loops::Unroll(_)) => {
                self.cut_off();
                (callee.clone(), callee.clone())
            }
            _ => self.skip(target, callee, arguments),
        }
    }

    fn follow(&mut self, index: usize, closure: Value, arguments: &[Value]) -> (Value, Value) {
        let (body, scope) = &self.functions.bodies[index];
        self.require(
            self.terms.truth(body.function.is_some_and(|function| function.parameters.len() == arguments.len())),
        );
        if self.is_dead() {
            return (closure.clone(), closure);
        }
        self.terms.spend(scope.variables.len() as u64 / 4);
        let mut variables = arguments.to_vec();
        variables.resize(scope.variables.len(), self.values.hole(false));
        variables.extend([closure.clone(), Rc::new(self.values.plain(Tag::Unit))]);
        let callers = (std::mem::replace(&mut self.state.variables, variables), std::mem::take(&mut self.returned));
        self.frames.push((index, self.state.reached));
        for (position, parameter) in body.function.iter().flat_map(|function| &function.parameters).enumerate() {
            if parameter.ask == Ask::Ref && !self.canonical {
                self.bind_parameter(position);
            }
        }
        self.statements(body.statements());
        self.leave_function(None);
        self.frames.pop();
        let returned = std::mem::replace(&mut self.returned, callers.1);
        self.state.variables = vec![closure; 2];
        self.join(returned);
        let left = std::mem::replace(&mut self.state.variables, callers.0);
        (left[0].clone(), left[1].clone())
    }

    /// Ends the current paths of this frame, keeping only their result and their closure.
    pub(super) fn leave_function(&mut self, result: Option<Value>) {
        let mut leaving = self.fork(TRUE);
        if leaving.reached != FALSE {
            let result = result.unwrap_or_else(|| Rc::new(self.values.plain(Tag::Unit)));
            leaving.variables = vec![result, leaving.variables[self.scope().variables.len()].clone()];
            self.returned.push(leaving);
        }
    }

    /// A call as a function of the callee and the arguments, of which nothing else is known.
    fn skip(&mut self, target: Option<usize>, callee: &Value, arguments: &[Value]) -> (Value, Value) {
        let (values, terms) = (self.values, self.terms);
        self.run.skipped_calls.insert(target);
        let with = |call, argument: &Value| terms.apply("given", None, &[call, values.name_of(argument)], Sort::Int);
        let call = arguments.iter().fold(terms.apply("call", None, &[values.name_of(callee)], Sort::Int), with);
        self.observe(values.scalar(Tag::Call, NUMBER, call));
        self.require(terms.not(terms.apply("fails", None, &[call], Sort::Bool)));
        self.refuse_hole(terms.apply("meets-hole", None, &[call], Sort::Bool), FALSE);
        let mut closure = Cell::clone(callee);
        let is_constant =
            target.and_then(|index| self.functions.bodies[index].0.function).is_some_and(|f| !f.is_closure);
        if !is_constant {
            closure.fields.clear();
            closure.slots[BASE] = terms.apply("closure-after", None, &[call], Sort::Int);
        }
        (Rc::new(values.unknown(terms.apply("result", None, &[call], Sort::Int))), values.seal(closure))
    }
}
