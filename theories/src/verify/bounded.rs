//! Both programs side by side, with loops unrolled.
//!
//! This finds counterexamples. It proves nothing unless z3 also shows that no path was cut off.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use sysm_semantics::Value;

use super::comparison::Comparison;
use super::inputs::InputReader;
use super::replay::{Replayed, Replayer};
use super::verdict::{Method, Verdict};
use crate::logic::{Answer, Model, Op, Prover, Term, Terms};
use crate::symbolic::{Executor, Loops, Tag, Values, uninterpreted_in};
use crate::unproved::Unproved;

impl Comparison<'_> {
    /// Breaks with a verdict, or goes on with what stopped it. Adds to `seeds` the inputs that it meets on the way.
    pub(super) fn unrolled(
        &self,
        rounds: u32,
        steps: &Cell<u64>,
        replayer: &Replayer<'_>,
        seeds: &mut Vec<Vec<Value>>,
    ) -> ControlFlow<Verdict, Unproved> {
        let terms = &Terms::new(self.fuel());
        let values = Values { terms, numbers_inputs: true };
        let run = |side: usize, canonical| {
            Executor::new(values, &self.functions[side], canonical, Loops::Unroll(rounds)).program()
        };
        let (one, other) = (run(0, false), run(1, self.is_against_canonical()));
        let differ = values.runs_differ(&one, &other);
        // A run with no use after a move is its canonical variant's, which spares z3 the comparison.
        let differ = if self.is_against_canonical() { terms.and(one.uses_moved, differ) } else { differ };
        let cut = terms.or(one.cut, other.cut);
        let search = Search { comparison: self, values, prover: &Prover::new(terms, steps, self.transcript), replayer };

        let within = search.refute(terms.and(differ, terms.not(cut)), seeds)?;
        if within.is_none() && matches!(search.prover.ask("runs-go-on", cut), Answer::Impossible) {
            return ControlFlow::Break(Verdict::Proved(Method::Exhaustion));
        }
        // Runs that differ so far may well differ in the end.
        search.refute(terms.and(differ, cut), seeds)?;
        if seeds.is_empty() {
            for goal in [cut, terms.and(one.ends, other.ends)] {
                seeds.extend(search.plain_model("typical-input", goal).and_then(|model| search.inputs(&model, None)));
            }
        }
        ControlFlow::Continue(within.unwrap_or(Unproved::NoDifferenceWithin(rounds)))
    }
}

struct Search<'a> {
    comparison: &'a Comparison<'a>,
    values: Values<'a>,
    prover: &'a Prover<'a>,
    replayer: &'a Replayer<'a>,
}

impl Search<'_> {
    /// Replays models of `goal`. Continues with `None` if there are none, or else with why none refuted.
    fn refute(&self, goal: Term, seeds: &mut Vec<Vec<Value>>) -> ControlFlow<Verdict, Option<Unproved>> {
        let any = match self.prover.ask("runs-differ", goal) {
            Answer::Impossible => return ControlFlow::Continue(None),
            Answer::Unknown(reason) => Err(reason),
            Answer::Possible(model) => Ok(model),
        };
        let plain = self.plain_model("runs-differ-plainly", goal);
        for model in plain.iter().chain(&any) {
            for inputs in [None, Some(self.marker())].into_iter().filter_map(|marker| self.inputs(model, marker)) {
                match self.replayer.replay(&inputs, self.replayer.share_for_a_model()) {
                    Replayed::Different(example) => return ControlFlow::Break(Verdict::Refuted(example)),
                    Replayed::Same => seeds.push(inputs),
                    Replayed::Undecided => break,
                }
            }
        }
        let reason = match any {
            Ok(model) => uninterpreted_in(self.values.terms, &model.cone)
                .map_or(Unproved::NoDifferenceReplayed, Unproved::Uninterpreted),
            Err(reason) => reason,
        };
        ControlFlow::Continue(Some(reason))
    }

    /// A model with small numbers, short lists and no needless fields, if there is one.
    fn plain_model(&self, purpose: &str, goal: Term) -> Option<Model<'_>> {
        let terms = self.values.terms;
        let cone = terms.cone(&[goal]);
        let limits = |largest: i64, has_any_kind: bool| {
            terms.all(cone.iter().filter_map(|&term| {
                let node = terms.node(term);
                let Op::Apply(function) = node.op else { return None };
                let tag = || terms.apply("tag", None, &node.arguments, crate::logic::Sort::Int);
                let is = |kind: Tag| terms.equal(tag(), terms.int(kind.code()));
                match function.name {
                    "number" => Some(terms.and(
                        terms.between(-largest, term, largest),
                        terms.implies(is(Tag::List), terms.at_most(term, terms.int(64))),
                    )),
                    "has" => Some(terms.implies(term, is(Tag::Unit))),
                    "tag" if !has_any_kind => Some(terms.not(terms.or(is(Tag::String), is(Tag::Real)))),
                    _ => None,
                }
            }))
        };
        [(20, false), (100_000, true), (i64::MAX, true)].into_iter().find_map(|(largest, has_any_kind)| {
            match self.prover.ask(purpose, terms.and(goal, limits(largest, has_any_kind))) {
                Answer::Possible(model) => Some(model),
                _ => None,
            }
        })
    }

    fn inputs(&self, model: &Model<'_>, marker: Option<Rc<str>>) -> Option<Vec<Value>> {
        let mut reader = InputReader::new(self.values.terms, model, marker);
        let supplied = self.comparison.functions[0].program.supplied();
        supplied.into_iter().map(|name| reader.read(self.values.input(name), 0)).collect()
    }

    /// A field name that neither program has.
    fn marker(&self) -> Rc<str> {
        let mut name = String::from("extra");
        while self.comparison.functions.iter().any(|functions| functions.program.source().text().contains(&name)) {
            name.push('_');
        }
        name.into()
    }
}
