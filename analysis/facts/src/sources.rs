//! The source of a move may be any expression. Where its address isn't known exactly, all that it may lie in counts as
//! moved from.

use sysm_base::Reason;

use crate::{Expanded, Function, Location, Object, Pointer, Program, Site, Solution, Step, Storage, Symbol, Target};

impl Site {
    /// The trait of a unit in which code that doesn't know the type of an object may run a destructor that reads it.
    pub fn erases_destructor() -> Symbol {
        Symbol::named("erases a destructor")
    }

    /// The trait of a program in which a variable may point to the characters of a string.
    pub fn points_to_text() -> Symbol {
        Symbol::named("points to text")
    }
}

impl Program {
    /// Whether a pointer into an object of type `ty` may lead into another that it is moved to. A long string keeps its
    /// buffer, though no standard says so.
    pub fn has_followed_parts(&self, ty: Symbol) -> bool {
        self.has_stable_parts(ty) || self.has_any(&[Site::points_to_text()])
    }
}

impl Solution {
    /// The addresses that a move from `from` may leave without their values.
    pub fn sources(&self, function: &Function, from: Pointer) -> Vec<Location> {
        self.at(from).iter().filter(|&source| function.storage(self.object(source)) != Storage::Pointee).collect()
    }

    /// The place that a refill of type `ty` at `at` certainly replaces.
    pub fn refilled(&self, function: &Function, at: Pointer, ty: Symbol) -> Option<usize> {
        let only = self.at(at).only().filter(|only| only.is_exact())?;
        let is_one = self.object(only) == Object::WORLD || function.is_single(self.object(only));
        (is_one && self.type_of(function, only.place()) == ty).then_some(only.place())
    }

    /// Whether `object` is one that the function has made or was given, and that it doesn't pass back.
    pub fn is_owned(&self, function: &Function, object: Object) -> bool {
        match function.storage(object) {
            Storage::Local | Storage::Given | Storage::Offered => true,
            // One with no type stands for what a library has.
            Storage::Temporary => function.node(object).is_none() && function.variable(object).ty != Symbol::ANY,
            Storage::Heap => !self.held_by((0..function.slots).flat_map(Object::of_slot)).contains(&object),
            Storage::Outside | Storage::Pointee => false,
        }
    }

    /// Whether arithmetic may be done on an address in `object`.
    pub fn is_stepped_from(&self, expanded: &Expanded, object: Object) -> bool {
        expanded.body().iter().any(|step| {
            matches!(*step, Step::Identify { at, against: None } if self.objects(self.at(at)).any(|it| it == object))
        })
    }

    /// What stands against the move at `site` because its source may be at `source`, wherever the uses are.
    pub fn bars(
        &self,
        (program, function, expanded): (&Program, &Function, &Expanded),
        site: &Site,
        source: Location,
    ) -> Vec<Reason> {
        let object = self.object(source);
        let mut bars = Vec::from_iter(site.barred.iter().filter(|it| it.0 == object).map(|&(_, reason)| reason));
        // The destructor of an object whose type was erased is called with no argument, and so isn't seen to read it.
        let may_be_erased = function.storage(object) == Storage::Heap
            || (!source.is_exact() && program.ty(function.variable(object).ty).is_none_or(|ty| ty.is_opaque));
        let is_registered = |key| matches!(program.callee(key).map(|it| &it.target), Some(Target::Registered(_)));
        if may_be_erased
            && program.has_any(&[Site::erases_destructor()])
            && function.calls().any(|(_, call)| call.arguments.is_empty() && is_registered(call.callee))
        {
            bars.push(Reason::Destructor);
        }
        // A step from an argument's address leads to its neighbours, which a refill of the argument leaves as they are.
        let is_anywhere = source == Location::inside(object.index()) && function.storage(object) == Storage::Outside;
        if is_anywhere && self.is_stepped_from(expanded, object) {
            bars.push(Reason::NotOwned);
        }
        bars
    }
}
