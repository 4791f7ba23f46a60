//! Local variables.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Hint, Op, Path, Pointer};
use sysm_models::Kind;

use crate::describe::{Describer, Value};
use crate::eligible::Sink;
use crate::tree::{Cursor, Family, Node, Type, has};

impl<'u> Describer<'_, 'u> {
    /// The parts of one declaration.
    pub fn declare_all(&mut self, parts: &[Node<'u>]) {
        parts.iter().for_each(|part| self.declare(part, parts.len() == 1, None));
        if parts.len() > 1 && !parts.iter().all(|part| part.ty().is_const()) {
            let variables = Vec::from_iter(parts.iter().map(|part| self.names.object_of(part.cursor)));
            self.sites.tie_references(&mut self.facts, &variables);
        }
    }

    /// `is_alone` says that the variable has its statement to itself. A reference may be known to name `referent`.
    pub fn declare(&mut self, node: &Node<'u>, is_alone: bool, referent: Option<Value>) {
        let is_decomposed = node.kind() == CXCursor_UnexposedDecl && node.expressions().next().is_some();
        // A local class's functions are described by themselves.
        if node.is_class() {
            self.mark_all_visited(self.span_of(node));
        }
        if node.kind() != CXCursor_VarDecl && !is_decomposed {
            return;
        }
        self.mark_visited(node);
        let has_initialiser = is_decomposed || node.initialiser().is_some();
        let initialiser = if has_initialiser { node.expressions().next_back() } else { None };
        let (ty, span) = (node.ty(), self.span_of(node));
        // The length of an array may be any expression.
        let lengths = node.expressions().filter(|_| ty.kind() == CXType_VariableArray);
        for length in lengths.filter(|&length| initialiser.is_none_or(|value| !std::ptr::eq(value, length))) {
            self.full_expression(|this| this.discard(length));
        }
        if node.has_global_storage() {
            // A static variable is initialised only once.
            let skipped = self.facts.label();
            self.facts.branch(skipped);
            if let Some(value) = initialiser {
                self.define_at(self.world, ty, value);
            }
            return self.facts.place(skipped);
        }
        match (ty.referent(), initialiser) {
            (Some(ty), _) if let Some(value) = referent => {
                self.bind(node.cursor, Value { is_const: ty.is_const(), ..value })
            }
            (Some(referent), Some(initialiser)) => self.bind_reference(node.cursor, referent, initialiser, is_alone),
            // It is a handler's, and refers to the exception.
            (Some(_), None) => drop(self.names.variables.insert(node.cursor, Value::object(self.world))),
            (None, _) => self.define(node, initialiser, is_alone),
        }
        if is_decomposed {
            self.bind_parts(node);
        }
        // An attribute may be `cleanup`, which has the variable's address as it goes out of scope.
        if has(node.cursor, "cleanup") {
            self.unknown(self.names.variables[&node.cursor], span);
        }
    }

    fn bind_reference(&mut self, variable: Cursor<'u>, referent: Type<'u>, initialiser: &Node<'u>, is_alone: bool) {
        let span = self.span_of(initialiser);
        let (value, temporaries) = self.with_temporaries(|this| this.operand(initialiser));
        let at = self.address(value, referent, span);
        if !referent.is_const() {
            self.sites.note_mutable_use(&mut self.facts, value.owner);
        }
        let temporary = self.name_temporary(value, initialiser, &temporaries);
        if is_alone && let Some(temporary) = temporary {
            self.consider_conversion(variable, temporary, initialiser);
        }
        self.end_temporaries(&temporaries);
        self.extend_temporaries(&temporaries);
        let (shadow, is_const) = (self.lasting_shadow(value), referent.is_const());
        self.bind(variable, Value { shadow, is_const, is_const_field: is_const, ..Value::object(at) });
    }

    fn bind(&mut self, variable: Cursor<'u>, mut value: Value) {
        let span = self.name_of(variable);
        if self.has_moves
            && let Some(from) = value.at()
        {
            let at = self.follow(from, Path::Same, span);
            // A reference to an object that already has a name is the same object.
            if self.names.variables.values().all(|known| known.at() != Some(from)) {
                self.push(Op::Hint(Hint::Bound { at, name: variable.name() }), span);
                value.category = Value::object(at).category;
            }
        }
        self.names.variables.insert(variable, value);
    }

    fn define(&mut self, node: &Node<'u>, initialiser: Option<&Node<'u>>, is_alone: bool) {
        let (ty, name) = (node.ty(), self.name_of(node.cursor));
        self.lend_to_threads(node);
        let at = self.declare_local(node.cursor, ty);
        let Some(object) = self.names.variables[&node.cursor].owner else { return };
        let traits = self.types.traits(ty);
        if ty.is_class() || ty.element().is_some() {
            self.push(Op::Refill { at, ty: self.symbol(ty) }, name);
        }
        match initialiser {
            Some(element) if self.define_bystander(node.cursor, (object, at), element).is_some() => {
                self.define_number(node.cursor, element)
            }
            Some(condition) if self.has_moves && ty.kind() == CXType_Bool => {
                self.initialise_flag(node.cursor, condition)
            }
            Some(initialiser) => {
                let first = self.facts.position();
                let ((), temporaries) =
                    self.with_temporaries(|this| this.initialise(at, ty, initialiser, Sink::Stored));
                if ty.is_class() {
                    self.consider_local(node.cursor, (object, at), (initialiser, first), &temporaries);
                }
                if is_alone {
                    self.consider_conversion(node.cursor, object, initialiser);
                    if node.kind() == CXCursor_VarDecl {
                        self.sites.consider_constant(node.cursor, object);
                    }
                }
                self.end_temporaries(&temporaries);
                // An aggregate's references, and a list's array, keep their temporaries alive.
                if traits.holds_pointers
                    && ty.is_class()
                    && initialiser.any(&|part| part.kind() == CXCursor_InitListExpr)
                {
                    self.extend_temporaries(&temporaries);
                }
                self.define_number(node.cursor, initialiser);
            }
            // A handler's variable is a copy of the exception.
            None if traits.holds_pointers && self.is_handler_variable(name) => self.store(at, Some(self.world), name),
            None => {}
        }
        if traits.shares || traits.destructor_has_side_effects {
            self.may_observe_shares(name);
        }
        self.enter_scope(at, ty, Some(object), name);
    }

    /// The names of a structured binding.
    fn bind_parts(&mut self, node: &Node<'u>) {
        let (tree, ty, span) = (self.tree, node.ty().remove_cvref(), self.span_of(node));
        let bindings: Vec<_> = node.children.iter().filter(|child| child.kind() == CXCursor_UnexposedDecl).collect();
        let (whole, shape, fields) = (self.names.variables[&node.cursor], tree.types.shape(ty), ty.fields());
        let Some(at) = whole.at() else { return };
        // The calls of a `get` of the program's aren't in the tree.
        let is_free = |get: &Cursor<'u>| get.kind() == CXCursor_FunctionTemplate && get.class().is_none();
        let has_getter =
            shape.family == Family::Class && (tree.declares(ty, "get") || tree.index.named("get").iter().any(is_free));
        if has_getter {
            self.push(Op::Unknown { at }, span);
        }
        let is_pair = shape.is(Kind::Wrapper) && tree.is_named(ty, "std::pair");
        let is_by_field = (is_pair || (shape.family == Family::Class && !has_getter)) && fields.len() == bindings.len();
        for (index, binding) in bindings.into_iter().enumerate() {
            self.mark_visited(binding);
            let value = if is_by_field {
                self.member_of(whole, ty, fields[index], span)
            } else {
                Value::object(self.any_part(at, ty, span))
            };
            self.bind(binding.cursor, value);
        }
    }

    /// A part of the object, or what one of its references names.
    fn any_part(&mut self, at: Pointer, ty: Type<'u>, span: Span) -> Pointer {
        let (inside, shape) = (self.inside(at, span), self.types.shape(ty));
        let has_own_parts =
            matches!(shape.family, Family::Array | Family::Modelled(Kind::Wrapper)) && !shape.has_reference;
        if has_own_parts { inside } else { self.reach(inside, span) }
    }
}
