//! Whether a function's model holds for the types of one call's operands.

use sysm_facts::{Effect, Level, Node as Place, Symbol};
use sysm_models::{FunctionModel, Kind, Operand as Named, Reach};

use super::operands::Call;
use crate::body::FIRST_PARAMETER;
use crate::describe::Describer;
use crate::tree::{CallForm, Called, Family, Node, Type};

impl<'u> Describer<'_, 'u> {
    pub fn model_for(&self, form: &mut CallForm<'_, 'u>, node: &Node<'u>) -> Option<&'u FunctionModel> {
        let mut readings = Called::readings(form.callee?, form).into_iter();
        let (called, model) = readings.find_map(|called| Some((called, self.tree.model_of(called)?)))?;
        let class = called.object.filter(|_| called.constant.is_none());
        let given = form.arguments.iter().filter(|argument| !argument.is_default_argument());
        let given = Vec::from_iter(given.map(|argument| argument.ty()));
        // A library class with no model may have behaviour of its own. A call that only makes another such is still
        // described, so that what that one points to is known.
        let has_unmodelled_argument = given.iter().any(|&ty| self.is_unmodelled(ty));
        let makes_another = class.into_iter().chain([node.ty()]).any(|ty| self.is_unmodelled(ty));
        if (has_unmodelled_argument && !makes_another && !model.casts)
            || self.writes_through_proxy(model, class, &given)
            || class.iter().chain(&given).any(|&ty| self.may_call_when_read(ty))
        {
            return None;
        }
        if called.constant.is_some() {
            form.object = None;
        }
        Some(model)
    }

    /// Whether `call` has no model, and its body may use the fields of a class that has one.
    pub fn is_sealed(&self, call: &Call<'_, 'u>) -> bool {
        let is_sealed = |ty: Type<'u>| self.types.shape(ty.pointee_or_self()).is_sealed();
        call.callee.is_some_and(|callee| {
            callee.class().is_some_and(|class| is_sealed(class.ty()))
                || (self.tree.is_sealed(callee) && call.types().any(is_sealed))
        })
    }

    /// An expression template calls its functions whenever it is evaluated.
    fn may_call_when_read(&self, ty: Type<'u>) -> bool {
        let types = self.types;
        types.shape(ty).model.is_some_and(|model| model.is_proxy)
            && types.reachable(ty).iter().any(|&part| part.refers_to_function() || types.is(part, Kind::Erased))
    }

    fn is_unmodelled(&self, ty: Type<'u>) -> bool {
        self.types.shape(ty).family == Family::Unknown && !ty.remove_cvref().is_pod()
    }

    /// Whether the call may assign to a pair or a tuple of references, and so to objects that its model doesn't name.
    fn writes_through_proxy(&self, model: &FunctionModel, class: Option<Type<'u>>, given: &[Type<'u>]) -> bool {
        let types = self.types;
        let is_proxy = |ty: Type<'u>| types.shape(ty).has_reference && types.is(ty, Kind::Wrapper);
        let changed = Vec::from_iter(model.changed().map(|term| (term.operand, term.reach)));
        // `clear` only destroys what it has.
        let refilled = (model.refills && !given.is_empty()).then_some((Named::This, Reach::Object));
        changed.iter().copied().chain(refilled).any(|(operand, reach)| {
            let operands = match operand {
                Named::This => class.as_slice(),
                Named::Argument(position) => given.get(position..=position).unwrap_or_default(),
                Named::Last => &given[given.len().saturating_sub(1)..],
                Named::Arguments => given,
                _ => &[],
            };
            let names_referents = [Reach::Object, Reach::Pointee].iter().all(|&it| changed.contains(&(operand, it)));
            operands.iter().any(|&ty| {
                let written = if reach == Reach::Object {
                    types.traits(ty).direct_parts.clone()
                } else {
                    types.reachable(ty).to_vec()
                };
                written.into_iter().any(|part| is_proxy(part) && !(names_referents && part == ty.remove_cvref()))
            })
        })
    }

    /// The library may step an iterator that has no model, which may change all that it leads to. Returns whether the
    /// call has such an argument.
    pub fn add_unknown_steps(&self, call: &Call<'_, 'u>, effects: &mut Vec<Effect>) -> bool {
        let (own, count) = (call.object.map(|object| object.parameter.remove_cvref()), effects.len());
        for (slot, operand) in (FIRST_PARAMETER as u16..).zip(&call.arguments).filter(|(_, it)| it.at.is_some()) {
            if self.is_unmodelled(operand.parameter) && Some(operand.parameter.remove_cvref()) != own {
                let is_const = operand.parameter.is_const_reference();
                let levels = [Level::Exact, Level::Next, Level::Beyond].into_iter().skip(is_const.into());
                let places = levels.map(|level| Place::Argument(slot, level)).chain([Place::World]);
                effects.extend(places.map(|at| Effect::Write { at, ty: Symbol::ANY }));
            }
        }
        effects.len() > count
    }
}
