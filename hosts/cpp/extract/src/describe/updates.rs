//! Values that are made from their own old selves: a string in an assignment, a changed temporary, and the result so far of a fold.

use sysm_base::Span;
use sysm_facts::{Argument, Object, Op, Passing, Storage, Target};

use crate::describe::{Describer, Value, result_of};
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

    /// Comes after the operand `node`, and uses the reference that has to outlast it.
    pub fn finish_update(&mut self, node: &Node<'u>) {
        if let Some((_, at)) = self.pending.unchanged.pop_if(|(value, _)| std::ptr::eq(*value, node)) {
            self.may_use(at, self.span_of(node));
        }
    }

    /// A return `statement` that copies what a method of a temporary gives. Its site is a move from what that method
    /// gives for a new variable. A move needs one exact source, so its proof shows that the method gives its object.
    pub fn consider_changed_result(&mut self, statement: &Node<'u>) -> Option<()> {
        let result = self.sites.changed_result(statement)?;
        let (method, span) = (result.method, result.candidate.site.span);
        let (object, mut from) = self.allocate_object(self.symbol(result.candidate.ty), Storage::Local, span);
        if !method.is_standard() {
            let (target, given) = (Target::Registered(result_of(method)), self.scratch(span));
            let key = self.context.key_unless(&method.name(), target, self.tree.unread_bodies(method, false));
            let arguments = [Argument::new(given, Passing::Result), Argument::new(from, Passing::Mutable)];
            self.push_call(key, arguments.map(Some).into(), span);
            from = self.load(given, span);
        }
        let (site, to) = (self.sites.add_changed_result(&mut self.facts, result, object), self.scratch(span));
        self.push(Op::Copy { from, to, site: Some(site), has_pointers: false }, span);
        Some(())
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
