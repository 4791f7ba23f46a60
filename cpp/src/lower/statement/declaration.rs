//! Parameters, member initialisers and local variables.

use clang_sys::*;
use sysm_calculus::flow::{Effect, Fact};

use crate::clang::{Cursor, Node};
use crate::lower::copy::Sink;
use crate::lower::memory::{Fit, Loc, Locs, Root, Value, WORLD, inside, outside};
use crate::lower::{Input, Lowering};
use crate::types::Family;

impl<'c, 'u> Lowering<'c, 'u> {
    pub(in crate::lower) fn function_body(&mut self, body: &'c Node<'u>) {
        for (index, parameter) in self.parameters().enumerate() {
            let (input, ty) = (Input::Parameter(index), parameter.ty());
            let root = if ty.referent().is_some() {
                let described = Root { is_owned: ty.is_rvalue_reference(), ..self.describe(parameter.cursor) };
                self.memory.referent(input, || described)
            } else {
                let (root, beyond) = (self.local(parameter.cursor), self.memory.beyond(input));
                // An array parameter is a pointer, whatever its type says.
                if ty.element().is_some() {
                    self.memory.roots[root].binding = Some(Value::pointing_to(Locs::from([beyond])));
                }
                self.memory.roots[root].holds.insert(beyond);
                root
            };
            self.memory.roots[root].is_foreign = true;
            self.memory.variables.insert(parameter.cursor, root);
            self.walk.scope.push(root);
            self.consider_parameter(parameter, index, root);
        }
        let (block, handlers) = match (body.kind(), &body.children[..]) {
            (CXCursor_CXXTryStmt, [block, handlers @ ..]) => (block, handlers),
            _ => (body, &[][..]),
        };
        let run = |this: &mut Self| {
            this.member_initialisers();
            this.statement(block);
        };
        if handlers.is_empty() {
            run(self)
        } else {
            self.attempt(handlers, run)
        }
        let labels = self.walk.labels.values().filter(|(_, is_placed)| !is_placed).map(|&(target, _)| target);
        for lost in labels.chain(self.walk.cases.values().copied()).collect::<Vec<_>>() {
            self.walk.is_confused = true;
            self.walk.graph.place(lost);
        }
    }

    /// They run in the order that the members are declared, after the bases, whatever order they are written in.
    fn member_initialisers(&mut self) {
        if self.function.kind() != CXCursor_Constructor {
            return;
        }
        let fields = self.function.parent().map(|class| class.ty().fields()).unwrap_or_default();
        let (mut bases, mut members, mut member) = (Vec::new(), Vec::new(), None);
        for child in &self.function.children {
            if child.kind() == CXCursor_MemberRef {
                self.meet(child);
                member = child.referenced();
            } else if child.is_expression() {
                match member.take() {
                    Some(field) => members.push((fields.iter().position(|&other| other == field), field, child)),
                    None => bases.push(child),
                }
            }
        }
        self.walk.is_confused |= members.iter().any(|(position, ..)| position.is_none());
        members.sort_by_key(|&(position, ..)| position);
        bases.iter().take(1).for_each(|base| self.walk.graph.statement(self.span_of(base)));
        self.unsequenced(bases.len(), false, |this, index| this.initialise_part(None, bases[index]));
        for (_, field, value) in members {
            self.walk.graph.statement(self.span_of(value));
            self.initialise_part(Some(field), value);
        }
    }

    fn initialise_part(&mut self, field: Option<Cursor<'u>>, node: &'c Node<'u>) {
        let value = self.evaluate_into(node, Sink::Stored);
        self.mention(&value, self.span_of(node));
        let is_reference = field.is_some_and(|field| field.ty().referent().is_some());
        let this = self.this();
        self.store(&this.at, &if is_reference { value.sources() } else { value.to });
        if let Some((object, field)) = this.only().zip(field) {
            let place = self.memory.field(object.place, field);
            self.touch(Effect::MaySupply, place, self.span_of(node));
        }
    }

    fn local(&mut self, variable: Cursor<'u>) -> usize {
        if let Some(&root) = self.memory.variables.get(&variable) {
            return root;
        }
        // An attribute may be `cleanup`, which reads the variable as it goes out of scope.
        let is_owned = variable.ty().referent().is_none() && !variable.has_attributes();
        let root = self.memory.add(Root { is_owned, ..self.describe(variable) });
        self.memory.variables.insert(variable, root);
        root
    }

    pub(super) fn declare(&mut self, node: &'c Node<'u>) {
        let is_decomposed = node.kind() == CXCursor_UnexposedDecl;
        if node.kind() != CXCursor_VarDecl && !is_decomposed {
            return;
        }
        self.meet(node);
        let expected = node.initialiser();
        let initialiser =
            node.children.iter().rfind(|child| child.is_expression() && (is_decomposed || expected.is_some()));
        let (ty, span) = (node.ty(), self.span_of(node));
        let is_static = node.has_global_storage();
        let root = (!is_static).then(|| self.local(node.cursor));
        if let Some((root, condition)) = root.zip(initialiser).filter(|_| self.has_moves && ty.kind() == CXType_Bool) {
            self.initialise_flag(self.memory.roots[root].place, condition, self.memory.roots[root].declared);
            return self.walk.scope.push(root);
        }
        // A static variable is initialised only once.
        let skipped = is_static.then(|| self.walk.graph.target()).inspect(|&skipped| self.walk.graph.branch(skipped));
        let value = initialiser.map(|initialiser| self.evaluate_into(initialiser, Sink::Stored)).unwrap_or_default();
        self.mention(&value, initialiser.map_or(span, |initialiser| self.span_of(initialiser)));
        skipped.into_iter().for_each(|skipped| self.walk.graph.place(skipped));
        let Some(root) = root else {
            return self.escape(WORLD, &if ty.referent().is_some() { value.sources() } else { value.to });
        };
        if ty.referent().is_some() && (initialiser.is_none() || !value.at.is_empty()) {
            // Without an initialiser it is a handler's, and refers to the exception.
            self.bind(root, if value.at.is_empty() { self.dereference(outside(WORLD), ty) } else { value });
        } else {
            self.initialise(root, initialiser, value);
            if let Some(initialiser) = initialiser.filter(|_| self.walk.declares_one) {
                self.consider_local(node, root, initialiser);
            }
        }
        self.walk.scope.push(root);
        if is_decomposed {
            self.bind_parts(node, root);
        }
    }

    /// The names of a structured binding.
    fn bind_parts(&mut self, node: &'c Node<'u>, root: usize) {
        let (context, ty, span) = (self.context, node.ty().plain(), self.span_of(node));
        let bindings: Vec<_> = node.children.iter().filter(|child| child.kind() == CXCursor_UnexposedDecl).collect();
        let (whole, shape, fields) = (self.variable(root, span), context.types.shape(ty), ty.fields());
        // The calls of a `get` of the program's aren't in the tree.
        let is_free_template =
            |get: &Cursor<'u>| get.kind() == CXCursor_FunctionTemplate && !get.parent().is_some_and(Cursor::is_class);
        let has_getter = shape.family == Family::Class
            && (context.declares(ty, &["get"]) || context.index().named("get").iter().any(is_free_template));
        if has_getter {
            self.escape(WORLD, &whole.sources());
            self.change_anything(span);
        }
        let is_by_field = (shape.standard_name.as_deref() == Some("pair")
            || (shape.family == Family::Class && !has_getter))
            && shape.pointees.is_empty()
            && fields.len() == bindings.len();
        for (index, binding) in bindings.into_iter().enumerate() {
            self.meet(binding);
            let part = self.local(binding.cursor);
            let at = match whole.only().filter(|loc| is_by_field && loc.fit == Fit::Whole) {
                Some(loc) => Locs::from([Loc { place: self.memory.field(loc.place, fields[index]), ..loc }]),
                None => inside(whole.sources()),
            };
            let is_direct = is_by_field && whole.is_direct && !fields[index].is_mutable_field();
            self.bind(part, Value { at, to: whole.to.clone(), is_indirect: true, is_direct, ..Value::default() });
            self.memory.roots[part].is_part = true;
            self.walk.scope.push(part);
        }
    }

    fn initialise(&mut self, root: usize, initialiser: Option<&'c Node<'u>>, value: Value) {
        let (entry, types) = (&self.memory.roots[root], &self.context.types);
        let (place, declared, Some(ty)) = (entry.place, entry.declared, entry.ty) else { return };
        if self.may_hold_pointers(ty) {
            self.memory.hold(root, if initialiser.is_some() { value.to } else { outside(WORLD) });
        }
        let is_blank = |made: &Node<'u>| {
            made.kind() == CXCursor_CallExpr
                && made.children.is_empty()
                && made.referenced().is_some_and(Cursor::is_defaulted)
        };
        self.memory.roots[root].is_foreign |= !initialiser.is_some_and(|initialiser| is_blank(initialiser.unwrapped()));
        let facts = types.facts(ty);
        if facts.shares || facts.has_loud_destructor {
            self.disturb_shares(declared);
            // What its destructor will do counts from here, whichever way its scope is left.
            self.change(&(&self.memory.reach(&self.memory.roots[root].holds) | &outside(WORLD)), None, declared);
        }
        let number = initialiser.and_then(|initialiser| self.linear(initialiser));
        self.touch(Effect::Supply, place, declared);
        if let Some(number) = number.filter(|_| ty.is_integer() || ty.is_pointer()) {
            let place = self.place_id(place);
            self.walk.graph.fact(Fact::Becomes(place, number));
        }
        let maker = initialiser.and_then(|initialiser| initialiser.unwrapped().referenced());
        let shape = types.shape(ty);
        self.memory.roots[root].uses.is_made_quietly = shape.family == Family::Shared
            && !facts.has_loud_destructor
            && !shape.parts.iter().any(|&payload| types.facts(payload).shares)
            && maker.is_some_and(|maker| {
                maker.is_standard() && maker.name() == "make_shared" && maker.ty().result() == ty.plain()
            });
    }
}
