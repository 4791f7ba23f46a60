//! What one function does to the private members that it can reach, by name or as parts of whole objects.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::program::SummarySource;
use crate::{
    Certificate, Expanded, Function, Location, Member, Object, Op, Path, Pointer, Program, Solution, Step, Storage,
    Symbol, Target,
};

/// Members are known by [`Member::symbol`]. A change counts only if other code can reach the object.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Touches {
    /// The members that a reference might point into.
    pub(crate) borrowed: BTreeSet<Member>,
    pub(crate) changed: BTreeSet<Symbol>,
    /// Those that a callee may change, through a pointer that it is given.
    pub(crate) lent: BTreeSet<Symbol>,
    /// Those that a pointer leads into which outlasts the call.
    pub(crate) exposed: BTreeSet<Symbol>,
    /// The types of the objects that it assigns, moves from or ends.
    pub(crate) replaced: BTreeSet<Symbol>,
    /// The types of its own objects that it does so to, where those may own what other code can reach.
    pub(crate) released: BTreeSet<Symbol>,
    /// It has code that isn't described, and that may replace any object.
    pub(crate) has_unknown_code: bool,
    /// The functions that it leaves to other code to call.
    pub(crate) callbacks: BTreeSet<Symbol>,
}

impl Touches {
    pub fn of(
        (program, certificate): (&Program, &Certificate),
        function: &Function,
        solved: Option<(&Expanded, &Solution)>,
    ) -> Self {
        let mut touches = Touches::default();
        if !program.premises().is_closed {
            return touches;
        }
        let unspelled = function.calls().filter(|(_, call)| !call.is_spelled);
        touches.callbacks.extend(unspelled.filter_map(|(_, call)| program.callee(call.callee)?.symbol()));
        // One of the project's own functions knows its classes, even if no unit defines it.
        let is_undefined = |key| {
            program.summarised_by(key).is_none()
                && program.callee(key).is_some_and(|it| matches!(it.target, Target::Own(_)))
        };
        let given = function.calls().filter(|(_, call)| is_undefined(call.callee)).flat_map(|(_, call)| call.given());
        touches.replaced.extend(given.map(|(_, argument)| argument.ty).filter(|&ty| ty != Symbol::ANY));
        let members = BTreeSet::from_iter(function.fields.iter().filter_map(|it| Some(it.member.as_ref()?.symbol)));
        let Some((expanded, solution)) = solved else {
            return Touches { exposed: members, replaced: BTreeSet::from([Symbol::ANY]), ..touches };
        };
        let outside = (0..function.objects.len() as u32).map(Object).filter(|&it| {
            matches!(function.storage(it), Storage::Outside | Storage::Offered) || function.node(it).is_some()
        });
        let escaped = solution.held_by(outside);
        let subject = Subject { program, certificate, function, expanded, solution, escaped };
        subject.add_wholes(&mut touches);
        members.into_iter().for_each(|member| subject.add_member(member, &mut touches));
        touches
    }
}

impl Solution {
    /// The private members that `location` certainly lies in, unless its object is the function's alone.
    pub(crate) fn members_around<'s>(
        &'s self,
        (function, certificate): (&'s Function, &Certificate),
        location: Location,
    ) -> impl Iterator<Item = &'s Member> {
        let object = self.object(location);
        let is_outside = function.storage(object) == Storage::Outside && !certificate.is_private(function, object);
        let fields = self.ancestry(location.place()).filter_map(|place| Some(self.places()[place].parent?.1));
        fields.filter(move |_| is_outside).filter_map(|field| function.fields[field.index()].member.as_deref())
    }
}

struct Subject<'s> {
    program: &'s Program,
    certificate: &'s Certificate,
    function: &'s Function,
    expanded: &'s Expanded,
    solution: &'s Solution,
    /// The objects that an argument, the result or the world leads to.
    escaped: FxHashSet<Object>,
}

impl Subject<'_> {
    fn objects(&self, at: Pointer) -> impl Iterator<Item = Object> + Clone {
        self.solution.objects(self.solution.at(at))
    }

    fn is_reachable(&self, object: Object) -> bool {
        let is_shared = |slot| self.certificate.shared.contains(&(self.function.symbol, slot));
        let is_older = match self.function.storage(object) {
            Storage::Outside => !self.certificate.is_private(self.function, object),
            _ => self.function.slot_of(object).is_some_and(is_shared),
        };
        is_older || self.escaped.contains(&object)
    }

    /// A callee with a body answers for its own changes, and a library's with none knows no class of the program's.
    fn is_left_to_callee(&self, op: usize) -> bool {
        matches!(&self.function.ops[op].0, Op::Call(call) if self.program.summary_source(call.callee) != SummarySource::Model)
    }

    fn add_wholes(&self, touches: &mut Touches) {
        let Subject { function, solution, .. } = *self;
        for (op, step) in self.expanded.by_op().filter(|&(op, _)| !self.is_left_to_callee(op)) {
            let (at, ty) = match step {
                Step::Change { at, ty } | Step::Refill { at, ty } => (at, ty),
                Step::End { at } => (at, Symbol::ANY),
                Step::Alias { source, .. } => {
                    let around = |location| solution.members_around((function, self.certificate), location);
                    touches.borrowed.extend(solution.at(source).iter().flat_map(around).cloned());
                    continue;
                }
                _ => continue,
            };
            for location in solution.at(at).iter() {
                let object = solution.object(location);
                let ty = if ty == Symbol::ANY { solution.type_of(function, location.place()) } else { ty };
                if ty == Symbol::ANY {
                    // A write of bytes can't lead into a member that nothing exposes.
                    touches.has_unknown_code |= matches!(function.ops[op].0, Op::Unknown { .. });
                } else if self.is_reachable(object) {
                    touches.replaced.insert(ty);
                } else if solution.held_by([object]).into_iter().any(|held| self.is_reachable(held)) {
                    touches.released.insert(ty);
                }
            }
        }
    }

    /// The pointers that may lead into `member`, and the objects that may hold one. The solution's own places won't do,
    /// since they tell fields apart only in an object whose address is exact.
    fn spread(&self, member: Symbol) -> (FxHashSet<Pointer>, FxHashSet<Object>) {
        let (mut pointers, mut holders) = (FxHashSet::default(), FxHashSet::default());
        let is_member = |path| match path {
            Path::Field(id) => self.function.fields[id.index()].member.as_ref().is_some_and(|it| it.symbol == member),
            _ => false,
        };
        loop {
            let known = (pointers.len(), holders.len());
            for &step in &self.expanded.steps {
                let holds = |at| !holders.is_empty() && self.objects(at).any(|object| holders.contains(&object));
                match step {
                    Step::Flow { into, from, path }
                        if is_member(path) || pointers.contains(&from) || (path == Path::Reach && holds(into)) =>
                    {
                        pointers.insert(into);
                    }
                    Step::Load { into, from } if holds(from) => drop(pointers.insert(into)),
                    Step::Store { at, value } if pointers.contains(&value) => holders.extend(self.objects(at)),
                    _ => {}
                }
            }
            if known == (pointers.len(), holders.len()) {
                return (pointers, holders);
            }
        }
    }

    fn add_member(&self, member: Symbol, touches: &mut Touches) {
        let (pointers, holders) = self.spread(member);
        let mut is_exposed = holders.into_iter().any(|it| self.function.node(it).is_some() || self.is_reachable(it));
        for (op, step) in self.expanded.by_op() {
            match step {
                Step::Change { at, .. } | Step::Refill { at, .. } if pointers.contains(&at) => {
                    touches.changed.extend(self.objects(at).any(|it| self.is_reachable(it)).then_some(member));
                    touches.lent.extend(self.is_left_to_callee(op).then_some(member));
                }
                // Pointers into a value follow it into the member.
                Step::Inherit { from, to } if pointers.contains(&to) && !pointers.contains(&from) => {
                    let is_held =
                        |object| self.solution.holds.iter().any(|it| self.solution.objects(it).any(|it| it == object));
                    is_exposed |= self.objects(from).any(|object| self.is_reachable(object) || is_held(object));
                }
                Step::Flow { from, path: Path::Around, .. } => is_exposed |= pointers.contains(&from),
                _ => {}
            }
        }
        touches.exposed.extend(is_exposed.then_some(member));
    }
}
