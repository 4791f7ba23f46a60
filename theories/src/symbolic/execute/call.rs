//! Calls: followed into the callee where it is known, and otherwise left uninterpreted.

use std::collections::BTreeSet;
use std::rc::Rc;

use sysm_calculus::resolved::{Ask, Call, Callee, RoutineKind};

use super::loans::{Holder, Owner};
use super::{Behaviour, Executor, Loops};
use crate::logic::{FALSE, Op, Sort, TRUE, Term};
use crate::symbolic::cell::{BASE, Cell, MOVED, NUMBER, Tag, Value};

/// No call is followed from deeper than this when unrolling, or than the second when summarising.
const DEEPEST_UNROLLED: usize = 200;
const DEEPEST_SUMMARISED: usize = 8;

impl Executor<'_> {
    /// Runs one function on any closure and any arguments. A hole that a move leaves in the closure counts as used.
    pub fn function(mut self, index: usize) -> Behaviour {
        let values = self.values;
        let unknown = || values.unknown(values.terms.variable(Sort::Int, None));
        let routine = &self.functions.routines()[index];
        let closure = self.any_closure(index, self.terms.variable(Sort::Int, None));
        let arguments: Vec<Value> = routine.parameters.iter().map(|_| Rc::new(unknown())).collect();
        let (_, closure) = self.follow(index, closure, &arguments);
        self.refuse_hole(FALSE, values.marked(&closure, MOVED));
        self.run
    }

    /// A closure of routine `index` with the fields of the unknown value `base`, among which are its captures.
    pub(super) fn any_closure(&self, index: usize, base: Term) -> Value {
        let mut closure = self.values.plain(Tag::Function);
        (closure.slots[NUMBER], closure.slots[BASE]) = (self.terms.int(self.functions.code(index)), base);
        for capture in self.functions.routines()[index].captures.iter().map(|&capture| Rc::from(capture)) {
            let value = self.values.unknown_part("field", Some(&capture), &[base]);
            closure.fields.insert(capture, Rc::new(value));
        }
        self.values.seal(closure)
    }

    pub(super) fn call(&mut self, call: &Call<'_>) -> Value {
        let (values, terms) = (self.values, self.terms);
        let (mut arguments, mut lent) = (Vec::new(), Vec::new());
        for argument in &call.arguments {
            arguments.push(self.evaluate(argument));
            if argument.aliased().is_some() && self.heeds_bids() {
                lent.push(Holder::Site(argument.span.start));
                self.bind(Holder::Site(argument.span.start), self.lend(argument));
            }
        }
        let (callee, place) = match &call.callee {
            &Callee::Function(function, _) => (self.function_value(self.functions.code_of(function)), None),
            Callee::Place(place) => self.read_to_change(place),
        };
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
            Loops::Summarise => {
                active.count() == 0 && self.frames.len() < DEEPEST_SUMMARISED && !self.is_opaque(callee, arguments)
            }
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

    /// A call that is given a function of this program alone has no counterpart, so it has to be followed.
    fn is_opaque(&self, callee: &Value, arguments: &[Value]) -> bool {
        let code = |value: &Value| self.terms.as_int(value.slots[NUMBER]);
        let mut given = arguments.iter().filter_map(code).filter(|&code| self.functions.with_code(code).is_some());
        code(callee).is_some_and(|code| self.opaque.contains(&code)) && given.all(|code| self.opaque.contains(&code))
    }

    fn follow(&mut self, index: usize, closure: Value, arguments: &[Value]) -> (Value, Value) {
        let routine = &self.functions.routines()[index];
        self.require(self.terms.truth(routine.parameters.len() == arguments.len()));
        if self.is_dead() {
            return (closure.clone(), closure);
        }
        self.terms.spend(routine.slot_count() as u64 / 4);
        let variables = self.frame(routine, arguments.to_vec(), Some(closure.clone()));
        let callers = (std::mem::replace(&mut self.state.variables, variables), std::mem::take(&mut self.returned));
        self.frames.push((index, self.state.reached));
        for (position, parameter) in routine.parameters.iter().enumerate() {
            if parameter.ask == Ask::Ref && self.heeds_bids() {
                self.bind(Holder::Variable(position), vec![(Owner::Caller, TRUE)]);
            }
        }
        self.statements(&routine.statements);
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
            leaving.variables = vec![result, leaving.variables[self.routine().slot_count()].clone()];
            self.returned.push(leaving);
        }
    }

    /// A call as a function of the callee and the arguments, of which nothing else is known.
    fn skip(&mut self, target: Option<usize>, callee: &Value, arguments: &[Value]) -> (Value, Value) {
        let (values, terms) = (self.values, self.terms);
        self.run.skipped_calls.insert(target);
        let with = |call, argument: &Value| terms.apply("given", None, &[call, values.name_of(argument)], Sort::Int);
        let call = arguments.iter().fold(terms.apply("call", None, &[values.name_of(callee)], Sort::Int), with);
        if !target.is_some_and(|index| self.functions.is_quiet(index)) {
            self.observe(values.scalar(Tag::Call, NUMBER, call));
            self.refuse_hole(terms.apply("meets-hole", None, &[call], Sort::Bool), FALSE);
        }
        self.require(terms.not(terms.apply("fails", None, &[call], Sort::Bool)));
        let mut closure = Cell::clone(callee);
        if target.is_none_or(|index| self.functions.routines()[index].kind == RoutineKind::Closure) {
            closure.fields.clear();
            closure.slots[BASE] = terms.apply("closure-after", None, &[call], Sort::Int);
        }
        (Rc::new(values.unknown(terms.apply("result", None, &[call], Sort::Int))), values.seal(closure))
    }
}
