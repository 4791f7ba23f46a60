//! What the terms of a model, such as `&1` and `*this`, stand for in one call.

use sysm_facts::{Effect, Level, Node};
use sysm_models::{Flow, Kind, Operand as Named, Reach, Term};

use super::operands::Call;
use crate::body::{FIRST_PARAMETER, THIS};
use crate::describe::Describer;
use crate::eligible::Sink;
use crate::tree::{Cursor, Family, Type};

/// One slot of the call, as a term sees it.
#[derive(Clone, Copy)]
pub(in crate::describe) struct Slot<'u> {
    pub index: u16,
    pub ty: Type<'u>,
    /// The argument is a pointer itself, and not the address of an object that holds one.
    pub is_pointer: bool,
    pub is_writable: bool,
    /// It is copied as it is.
    is_exact: bool,
}

/// A term's operand.
#[derive(Clone, Copy)]
pub(in crate::describe) enum TermRoot<'u> {
    Slot(Slot<'u>),
    Other(Node),
}

impl<'u> Describer<'_, 'u> {
    pub fn subjects(&self, call: &Call<'_, 'u>, operand: Named) -> Vec<TermRoot<'u>> {
        let argument = |position: usize| {
            let operand = call.arguments.get(position).filter(|operand| operand.at.is_some())?;
            let (ty, is_exact) = (operand.parameter, operand.sink.is_some_and(|sink| sink != Sink::Doubtful));
            let is_writable = ty.pointee().is_some_and(|pointee| !pointee.is_const());
            let index = (FIRST_PARAMETER + position) as u16;
            Some(TermRoot::Slot(Slot { index, ty, is_pointer: ty.is_pointer(), is_writable, is_exact }))
        };
        let own = |index: usize, ty, is_writable| {
            TermRoot::Slot(Slot { index: index as u16, ty, is_pointer: false, is_writable, is_exact: false })
        };
        match operand {
            Named::This => {
                Vec::from_iter(call.object.map(|object| own(THIS, object.parameter, !call.is(Cursor::is_const_method))))
            }
            Named::Argument(position) => Vec::from_iter(argument(position)),
            Named::Arguments => (0..call.arguments.len()).filter_map(argument).collect(),
            Named::Last => {
                Vec::from_iter(call.arguments.iter().rposition(|operand| operand.node.is_some()).and_then(argument))
            }
            Named::Result => Vec::from_iter(call.result.map(|_| own(0, call.result_type, true))),
            Named::Calls => vec![own(FIRST_PARAMETER + call.arguments.len(), call.result_type, false)],
            Named::New => vec![TermRoot::Other(Node::Fresh)],
            _ => vec![TermRoot::Other(Node::World)],
        }
    }

    /// The objects that `term` names and the call may change, each with its slot.
    pub fn places(&self, call: &Call<'_, 'u>, term: Term) -> Vec<(Node, Option<Slot<'u>>)> {
        let types = self.types;
        let of_slot = |slot: Slot<'u>| {
            let shape = types.shape(slot.ty);
            let is_owner = shape.is_any(&[Kind::Container, Kind::Wrapper, Kind::Text]);
            let owns_all =
                (is_owner || matches!(shape.family, Family::Pointer | Family::Array)) && !types.may_borrow(slot.ty);
            let levels: &[Level] = match (term.reach, slot.is_pointer) {
                (Reach::Object, false) if slot.is_writable || !slot.ty.is_reference() => &[Level::Exact],
                (Reach::Pointee, true) if slot.is_writable => &[Level::Inside],
                // A pointer that is passed by reference may be an iterator, but not one that is swapped.
                (Reach::Pointee, false) if !owns_all || (shape.family == Family::Pointer && !slot.is_writable) => {
                    &[Level::Next]
                }
                (Reach::Pointee, false) if shape.family == Family::Array && slot.is_writable => &[Level::Inside],
                (Reach::Pointee, false)
                    if shape.family == Family::Pointer && call.model.is_some_and(|model| model.calls.is_some()) =>
                {
                    &[Level::Next]
                }
                (Reach::Beyond, true) => &[Level::Inside, Level::Next, Level::Beyond],
                (Reach::Beyond, false) => &[Level::Next, Level::Beyond],
                _ => &[],
            };
            levels.iter().map(move |&level| (Node::Argument(slot.index, level), Some(slot)))
        };
        let expand = |subject| match subject {
            TermRoot::Slot(slot) => of_slot(slot).collect(),
            TermRoot::Other(node) => vec![(node, None)],
        };
        self.subjects(call, term.operand).into_iter().flat_map(expand).collect()
    }

    pub fn add_flow(&mut self, call: &Call<'_, 'u>, flow: &Flow, has_callbacks: bool, effects: &mut Vec<Effect>) {
        let types = self.types;
        // A smart pointer receives only the new object. The callbacks' results go into that object by another flow.
        let is_handle = flow.sources.iter().all(|source| source.operand == Named::New)
            && call.model.is_some_and(|model| model.flows.iter().any(|other| other.target.operand == Named::New));
        let has_callbacks = has_callbacks && !is_handle;
        for (at, target) in self.places(call, flow.target) {
            let target_type = target.map_or(call.result_type, |slot| slot.ty);
            let is_own_object = matches!(at, Node::Argument(_, Level::Exact));
            let borrows = match at {
                Node::World => true,
                Node::Fresh => types.shape(target_type).parts.iter().any(|&part| types.may_borrow(part)),
                _ if is_own_object => {
                    (target_type.pointee().is_some() && target.is_some_and(|slot| slot.index == 0))
                        || types.may_borrow(target_type)
                }
                _ => {
                    types.reachable(target_type).iter().any(|&ty| {
                        ty != target_type.remove_cvref() && !self.is_iterator(ty, target_type) && types.may_borrow(ty)
                    }) || types.shape(target_type).has_reference
                        && types.shape(target_type).pointees.iter().any(|&ty| types.may_borrow(ty))
                }
            };
            let owns_elements = at == Node::Fresh || (is_own_object && !types.is(target_type, Kind::View));
            let parts = if owns_elements { types.shape(target_type).parts.clone() } else { Vec::new() };
            let mut elements =
                Vec::from_iter(parts.into_iter().flat_map(|part| types.traits(part).direct_parts.clone()));
            elements.retain(|ty| ty.is_pointer());
            let result = target.filter(|slot| slot.index == 0 && is_own_object).map(|slot| slot.ty);
            for &source in &flow.sources {
                let has_address =
                    flow.sources.iter().any(|it| it.operand == source.operand && it.reach == Reach::Address);
                let is_range = matches!(source.reach, Reach::Pointee | Reach::Beyond);
                for subject in self.subjects(call, source.operand) {
                    let values = match subject {
                        TermRoot::Other(node) => vec![node],
                        // An element is taken as it is, and not as a range of others.
                        TermRoot::Slot(slot) if is_range && elements.contains(&slot.ty.remove_cvref()) => Vec::new(),
                        TermRoot::Slot(slot) => {
                            let levels = source_levels(source, slot, borrows, result, has_address);
                            levels.into_iter().map(|level| Node::Argument(slot.index, level)).collect()
                        }
                    };
                    effects.extend(values.into_iter().map(|value| Effect::Store { at, value }));
                }
            }
            // The library may pass on what any of the program's functions returns, such as a `begin` or a conversion.
            let calls = (FIRST_PARAMETER + call.arguments.len()) as u16;
            if has_callbacks {
                effects.push(Effect::Store { at, value: Node::Argument(calls, Level::Next) });
                effects.push(Effect::Move { from: Node::Argument(calls, Level::Exact), to: at });
            }
        }
    }

    /// Whether `ty` is what the iterator `outer` wraps, and not what it points to.
    fn is_iterator(&self, ty: Type<'u>, outer: Type<'u>) -> bool {
        self.types.is(ty, Kind::View)
            && self.tree.is_named(outer, "std::reverse_iterator")
            && outer.remove_cvref().template_arguments() == [ty]
    }
}

/// What a source term stands for. `result` is the type of the result, if that is the target.
fn source_levels(
    source: Term,
    slot: Slot<'_>,
    borrows: bool,
    result: Option<Type<'_>>,
    has_address: bool,
) -> Vec<Level> {
    // One model serves both the overload that returns the operand itself, and the one that returns a copy.
    let same_type = result.filter(|result| {
        result.remove_cvref() == slot.ty.remove_cvref() && !slot.is_pointer && source.operand != Named::Calls
    });
    let (gives_itself, gives_copy) =
        (same_type.is_some_and(|ty| ty.is_reference()), same_type.is_some_and(|ty| !ty.is_reference()));
    let is_viewed = (source.is_converted && borrows && !slot.is_exact) || slot.ty.remove_cvref().element().is_some();
    match (source.reach, slot.is_pointer) {
        (Reach::Address, true) => vec![],
        (Reach::Address, false) if gives_copy => vec![],
        (Reach::Address, false) => vec![if gives_itself { Level::Exact } else { Level::Inside }],
        (Reach::Object, true) => vec![Level::Inside],
        (Reach::Object, false) if gives_itself && has_address && source.operand == Named::This => vec![],
        (Reach::Object, false) if is_viewed && source.operand != Named::Calls => vec![Level::Inside, Level::Next],
        (Reach::Object, false) => vec![Level::Next],
        (Reach::Pointee, true) if is_viewed => vec![Level::Inside, Level::Next],
        (Reach::Pointee, true) => vec![Level::Next],
        (Reach::Pointee, false) if is_viewed => vec![Level::Next, Level::Beyond],
        (Reach::Pointee, false) => vec![Level::Beyond],
        (_, true) => vec![Level::Inside, Level::Next, Level::Beyond],
        (_, false) => vec![Level::Next, Level::Beyond],
    }
}
