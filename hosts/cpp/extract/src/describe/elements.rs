//! Moves from the elements of a container. The facts know a container and its elements as one object, so these are
//! told apart as fields that the container is said to have.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Field, Object, Op, Path, Pointer, Symbol, Variable};
use sysm_models::{End, Kind};

use crate::describe::{Describer, Shadow, Value};
use crate::eligible::Sink;
use crate::tree::{CallForm, Node, Type};

/// Parts of a container.
#[derive(Clone, Copy)]
pub(super) enum Portion {
    End(End),
    /// What a pop reads.
    Rest,
    /// The elements as one loop's variable reaches them.
    Visited,
    /// The elements as anything else reaches them.
    Unvisited,
}

/// A loop whose variable may be moved from.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// Stands for the element of one round.
    pub element: Object,
    /// Its address.
    at: Pointer,
    /// The address of the container's elements.
    elements: Pointer,
}

impl<'u> Describer<'_, 'u> {
    /// Arithmetic may be done on `value`. That tells an element from a copy of it, which has no neighbours.
    pub fn note_step(&mut self, value: Option<Pointer>, ty: Type<'u>, span: Span) {
        if let Some(at) = value.filter(|_| ty.is_pointer() && ty.pointee().is_some_and(Type::is_class)) {
            self.push(Op::Identify { at, against: None }, span);
        }
    }

    /// Whether `node` is `&c[i]` or `c.data()`. That leads to all of the container, so a step from it stays there.
    pub fn is_address_in_container(&self, node: &Node<'u>) -> bool {
        let node = node.unwrapped();
        let (call, name) = match &node.children[..] {
            [element] if node.kind() == CXCursor_UnaryOperator => (element.unwrapped(), "operator[]"),
            _ => (node, "data"),
        };
        CallForm::of_direct_call(call).is_some_and(|(callee, form)| {
            let is_container = |ty| self.types.is(ty, Kind::Container);
            callee.is_standard()
                && callee.name() == name
                && form.object_type().is_some_and(is_container)
                && (name == "data" || node.unary_operator() == CXUnaryOperator_AddrOf)
        })
    }

    pub fn part(&mut self, container: Pointer, part: Portion, ty: Type<'u>, span: Span) -> Pointer {
        let name = match part {
            Portion::End(End::First) => "front()",
            Portion::End(End::Only) => "value()",
            Portion::End(_) => "back()",
            Portion::Rest => "size()",
            Portion::Visited => "begin()",
            Portion::Unvisited => "end()",
        };
        let field = self.facts.field(Field::new(Symbol::named((name, self.symbol(ty))), name, self.symbol(ty)));
        self.follow(container, Path::Field(field), span)
    }

    /// Prepares a loop over `range`, if its variable is a reference to elements that might be moved from. A move from
    /// one then needs a second, hidden move: that of all the elements, as far as anything but this loop can tell.
    pub fn begin_visit(
        &mut self,
        range: &Node<'u>,
        value: Value,
        variable: &Node<'u>,
        body: &Node<'u>,
    ) -> Option<Visit> {
        let (span, owner) = (self.span_of(range), value.owner.filter(|_| !value.is_const && !value.is_base)?);
        let ty = self.sites.movable_elements(range, owner, variable, body)?;
        let container = value.at()?;
        if value.is_new {
            self.facts.variable_mut(owner).name = "<range>".into();
        }
        // A temporary is new in each round of an outer loop. If it might become a reference, a refill would count as a
        // change.
        if value.is_new && self.sites.subjects.iter().all(|&(_, subject)| subject != owner) {
            self.push(Op::Refill { at: container, ty: self.symbol(range.ty()) }, span);
        }
        let (from, to) = (self.part(container, Portion::Unvisited, ty, span), self.scratch(span));
        let whole = self.site(value, span, range.cursor, Sink::Other)?;

        self.push(Op::Copy { from, to, site: Some(whole), has_pointers: false }, span);
        let (element, at) =
            self.facts.local(Variable::new(&variable.name(), self.symbol(ty), self.name_of(variable.cursor)));
        let described = self.facts.variable_mut(element);
        described.floor = Some(element);
        if described.name.is_empty() {
            described.name.push_str("<element>");
        }
        self.sites.as_container(&mut self.facts, whole, element);
        if variable.kind() == CXCursor_VarDecl {
            self.sites.consider_constant(variable.cursor, element);
        }
        let visited = self.part(container, Portion::Visited, ty, span);
        Some(Visit { element, at, elements: self.inside(visited, span) })
    }

    /// Begins a round, and gives what the loop's variable names.
    pub fn visit(&mut self, Visit { element, at, elements }: Visit, span: Span) -> Value {
        self.push(Op::Refill { at, ty: self.facts.function().variable(element).ty }, span);
        self.may_use(elements, span);
        Value { shadow: Some(Shadow { at, owner: Some(element) }), ..Value::object(self.union([at, elements], span)) }
    }
}
