//! The private members that can't change while a function runs, whatever unknown code it calls.
//!
//! Unless a pointer into it is let out, a private member changes only where the program names it, or assigns, moves
//! from or ends an object around it. A function that does so is a *writer*. Unknown code can run one only if that is
//! *reentrant*: a callback, or called by one. So a member is *sealed* in a function if no writer is reentrant or is
//! called by that function. A function that is itself reentrant may be on another thread, so there any writer counts.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Certificate, Function, FunctionId, Location, Member, Program, Solution, Symbol, Table, Touches};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Seal {
    /// It holds unless code that wasn't read is called back, and replaces the member's object.
    Doubtful,
    Certain,
}

/// By the symbols of a function and of a member.
#[derive(Debug)]
pub struct Seals(Table<(Symbol, Symbol), Seal>);

impl Seals {
    pub fn new(program: &Program, table: &'static str) -> Self {
        Seals(program.memo().table(table))
    }

    /// Takes what each function of a closed program touches.
    pub fn find(&mut self, program: &Program, touches: &[(FunctionId, Touches)]) {
        let mut readers = FxHashMap::<&Member, Vec<Symbol>>::default();
        for (id, member) in touches.iter().flat_map(|(id, own)| own.borrowed.iter().map(move |it| (id, it))) {
            readers.entry(member).or_default().push(program.symbol(*id));
        }
        if readers.is_empty() {
            return;
        }
        let (calls, by) = (Calls::of(program), |part| functions_by(program, touches, part));
        let [changed, lent, exposed] = [by(|it| &it.changed), by(|it| &it.lent), by(|it| &it.exposed)];
        let [replaced, released] = [by(|it| &it.replaced), by(|it| &it.released)];
        let symbols = |test: &dyn Fn(FunctionId, &Touches) -> bool| {
            Vec::from_iter(touches.iter().filter(|(id, own)| test(*id, own)).map(|&(id, _)| program.symbol(id)))
        };
        let mut callbacks = symbols(&|id, _| program.has_unread_callers(program.function(id)));
        callbacks.extend(touches.iter().flat_map(|(_, own)| &own.callbacks));
        let reentrant = closure(&calls.callees, callbacks);
        let disturbed_by = |writers: Vec<Symbol>| {
            let (is_any, is_reentrant) = (!writers.is_empty(), writers.iter().any(|it| reentrant.contains(it)));
            let (callers, reentrant) =
                (closure(&calls.callers, writers.into_iter().filter(|_| !is_reentrant)), &reentrant);
            move |reader: &Symbol| is_reentrant || callers.contains(reader) || (is_any && reentrant.contains(reader))
        };
        let may_run_unknown_code = disturbed_by(symbols(&|_, own| own.has_unknown_code));
        for (member, readers) in readers {
            if exposed.contains_key(&member.symbol) || program.has_any(&member.exposures) {
                continue;
            }
            let owns = |ty: Symbol| program.ty(ty).is_none_or(|ty| ty.parts.contains(&member.class));
            let wholes = replaced.iter().filter(|&(&ty, _)| ty == member.class || owns(ty));
            let wholes = wholes.chain(released.iter().filter(|&(&ty, _)| owns(ty))).map(|(_, writers)| writers);
            let is_disturbed = disturbed_by(wholes.chain(changed.get(&member.symbol)).flatten().copied().collect());
            let borrowers = closure(&calls.callees, lent.get(&member.symbol).into_iter().flatten().copied());
            let is_named =
                program.ty(member.class).is_none_or(|it| it.unread_owners.iter().any(|&it| program.has_any(&[it])));
            for reader in readers.into_iter().filter(|it| !is_disturbed(it) && !borrowers.contains(it)) {
                let seal = if is_named || may_run_unknown_code(&reader) { Seal::Doubtful } else { Seal::Certain };
                self.0.insert((reader, member.symbol), seal);
            }
        }
    }

    /// The best seal that `function` has on a member that `location` lies in.
    pub fn at(&self, subject: (&Function, &Certificate), solution: &Solution, location: Location) -> Option<Seal> {
        let members = solution.members_around(subject, location);
        members.filter_map(|member| self.0.get(&(subject.0.symbol, member.symbol)).copied()).max()
    }
}

type Edges = FxHashMap<Symbol, Vec<Symbol>>;

/// For each symbol in one `part` of some function's touches, all such functions.
fn functions_by(
    program: &Program,
    touches: &[(FunctionId, Touches)],
    part: fn(&Touches) -> &BTreeSet<Symbol>,
) -> Edges {
    let mut functions = Edges::default();
    for (id, own) in touches {
        part(own).iter().for_each(|&symbol| functions.entry(symbol).or_default().push(program.symbol(*id)));
    }
    functions
}

#[derive(Default)]
struct Calls {
    callees: Edges,
    callers: Edges,
}

impl Calls {
    fn of(program: &Program) -> Self {
        let mut calls = Calls::default();
        for id in program.ids() {
            for callee in program.called_by(id) {
                calls.callees.entry(program.symbol(id)).or_default().push(callee);
                calls.callers.entry(callee).or_default().push(program.symbol(id));
            }
        }
        calls
    }
}

/// `first`, and all that `edges` lead to from there.
fn closure(edges: &Edges, first: impl IntoIterator<Item = Symbol>) -> FxHashSet<Symbol> {
    let (mut pending, mut found) = (Vec::from_iter(first), FxHashSet::default());
    while let Some(next) = pending.pop() {
        if found.insert(next) {
            pending.extend(edges.get(&next).into_iter().flatten());
        }
    }
    found
}
