//! Values that are made from their own old selves: a string in an assignment, a changed temporary, and the result so far of a fold.

use sysm_base::Span;
use sysm_facts::{Object, Op, Storage};

use crate::describe::{Changed, Describer, Value};
use crate::tree::{Node, is_fixed_place};

impl<'u> Describer<'_, 'u> {
    /// Comes before the call `node` is described.
    pub fn consider_update(&mut self, node: &Node<'u>) -> Option<()> {
        let is_string = self.sites.are_wanted && node.ty().is_class() && self.is_string(node.ty());
        let [target, value] = is_string.then(|| self.sites.assignment(node))??;
        let (span, summands) = (self.span_of(target), self.summands(value));
        // With a move, no temporary has to hold the rest.
        if summands.len() > 2
            && is_fixed_place(target)
            && self.are_one_place(target, summands[0])
            && self.operand(target).owner.is_some()
        {
            self.pending.grown = Some(summands[0]);
            return Some(());
        }
        let update = self.sites.update(node, [target, value])?;
        let unchanged = update.unchanged.iter().map(|it| self.operand(it).at()).collect::<Option<Vec<_>>>()?;
        let (source, (object, at)) =
            (self.union(unchanged, span), self.allocate_object(self.symbol(target.ty()), Storage::Temporary, span));
        self.alias(update.candidate, object, source);
        self.pending.unchanged.push((value, at));
        Some(())
    }

    /// Comes after the operand `node` has given `value`.
    pub fn finish_update(&mut self, node: &Node<'u>, value: Value) {
        if let Some(changed) = self.pending.changed.take_if(|it| std::ptr::eq(it.call, node.unwrapped())) {
            let made = self.lifetimes.temporaries.iter().find(|it| changed.made.covers(it.span));
            let made = made.and_then(|it| Some((it.temporary?, [it.at, value.at()?])));
            let objects = made.map(|(object, both)| (object, self.union(both, changed.made)));
            self.pending.changed = Some(Changed { objects, ..changed });
        }
        if let Some((_, at)) = self.pending.unchanged.pop_if(|(value, _)| std::ptr::eq(*value, node)) {
            self.may_use(at, self.span_of(node));
        }
    }

    /// Describes the return `statement` with `describe`. If it copies a temporary that it has
    /// changed, a move comes last. That needs one exact source, so its proof shows that the method gives its object.
    pub fn with_changed_result(&mut self, statement: &Node<'u>, describe: impl FnOnce(&mut Self)) {
        let result = self.sites.changed_result(statement);
        self.pending.changed =
            result.as_ref().map(|it| Changed { call: it.call, made: self.span_of(it.temporary), objects: None });
        describe(self);
        if let Some((result, (temporary, from))) = result.zip(self.pending.changed.take().and_then(|it| it.objects)) {
            let span = self.span_of(result.call);
            let variable = self.facts.variable_mut(temporary);
            (variable.storage, variable.span) = (Storage::Local, span);
            let (site, to) = (self.sites.add_changed_result(&mut self.facts, result, temporary), self.scratch(span));
            self.push(Op::Copy { from, to, site: Some(site), has_pointers: false }, span);
        }
    }

    /// If the first parameter could own the result so far of a fold, describes it as a constant that does. Gives that,
    /// and the parameter's `&`.
    pub fn declare_accumulator(&mut self) -> Option<(Object, Span)> {
        let parameter = *self.subject.parameters().first()?;
        let from = self.names.address_of(parameter)?;
        let (sign, ty, span) =
            (self.sites.accumulator_sign(parameter)?, parameter.ty().referent()?, self.name_of(parameter));
        self.sites.storable.remove(&parameter);
        let to = self.declare_local(parameter, ty);
        let Value { owner, .. } = self.names.variables[&parameter];
        self.push(Op::Refill { at: to, ty: self.symbol(ty) }, span);
        self.push(Op::Copy { from, to, site: None, has_pointers: self.types.holds_pointers(ty) }, span);
        self.enter_scope(to, ty, owner, span);
        self.sites.consider_constant(parameter, owner?);
        Some((owner?, sign))
    }
}
