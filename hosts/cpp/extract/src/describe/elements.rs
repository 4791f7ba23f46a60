//! Moves from the elements of a container. The facts know a container and its elements as one object, so these are
//! told apart as fields that the container is said to have.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Field, FieldId, Object, Op, Path, Pointer, Symbol, Variable};
use sysm_models::{End, Kind};

use crate::describe::{Describer, Shadow, Value, Visit};
use crate::eligible::Sink;
use crate::tree::{CallForm, Cursor, Node, Type};

/// Parts of a container.
#[derive(Clone, Copy)]
pub(super) enum Portion {
    End(End),
    /// How many elements it has.
    Rest,
    /// The elements as one loop's variable reaches them.
    Visited,
    /// The elements as anything else reaches them.
    Unvisited,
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
        let field = self.portion(part, ty);
        self.follow(container, Path::Field(field), span)
    }

    fn portion(&mut self, part: Portion, ty: Type<'u>) -> FieldId {
        let name = match part {
            Portion::End(End::First) => "front()",
            Portion::End(End::Only) => "value()",
            Portion::End(_) => "back()",
            Portion::Rest => "size()",
            Portion::Visited => "begin()",
            Portion::Unvisited => "end()",
        };
        self.facts.field(Field::new(Symbol::named((name, self.symbol(ty))), name, self.symbol(ty)))
    }

    /// Prepares a loop over `range`, if its variable is a reference to elements that might be moved from.
    pub fn begin_range_visit(
        &mut self,
        range: &Node<'u>,
        value: Value,
        variable: &Node<'u>,
        body: &Node<'u>,
    ) -> Option<Visit> {
        let (span, ty) = (self.span_of(range), self.sites.movable_elements(range, variable, body)?);
        self.sites.claim_loop(range, value.owner).filter(|_| !value.is_const && !value.is_base)?;
        if let Some((owner, at)) = value.owner.zip(value.at()).filter(|_| value.is_new) {
            self.facts.variable_mut(owner).name = "<range>".into();
            // A temporary is new in each round of an outer loop. If it might become a reference, a refill would count as
            // a change.
            if self.sites.subjects.iter().all(|&(_, subject)| subject != owner) {
                self.push(Op::Refill { at, ty: self.symbol(range.ty()) }, span);
            }
        }
        let visit = self.begin_visit(range, value, ty, variable.cursor)?;
        if variable.kind() == CXCursor_VarDecl {
            self.sites.consider_constant(variable.cursor, visit.element);
        }
        Some(visit)
    }

    /// Prepares a loop whose `variable` reaches each element of `range`, of type `ty`, at most once. A move from one
    /// needs a second, hidden move: that of all the elements, as far as anything but this loop can tell.
    pub fn begin_visit(&mut self, range: &Node<'u>, value: Value, ty: Type<'u>, variable: Cursor<'u>) -> Option<Visit> {
        let (span, container) = (self.span_of(range), value.at()?);
        let portions =
            [Portion::Unvisited, Portion::Rest, Portion::Visited, Portion::End(End::First), Portion::End(End::Last)];
        let [from, size, visited @ ..] = portions.map(|part| {
            let field = self.portion(part, ty);
            self.follow(container, Path::Portion(field), span)
        });
        let (whole, to) = (self.site(value, span, range.cursor, Sink::Other)?, self.scratch(span));
        self.push(Op::Copy { from, to, site: Some(whole), has_pointers: false }, span);
        let (element, at) = self.facts.local(Variable::new(&variable.name(), self.symbol(ty), self.name_of(variable)));
        let described = self.facts.variable_mut(element);
        described.floor = Some(element);
        if described.name.is_empty() {
            described.name.push_str("<element>");
        }
        self.sites.as_container(&mut self.facts, whole, element);
        // The element of a round may be the first or the last.
        let visited = self.union(visited, span);
        Some(Visit { element, at, elements: self.inside(visited, span), size: (size, self.symbol(ty)) })
    }

    /// A reference that is bound to `value` names it for all of its own life, so the element of a round stays its stand-in.
    pub fn lasting_shadow(&self, value: Value) -> Option<Shadow> {
        let is_element = |owner: Object| self.facts.function().variable(owner).floor == Some(owner);
        value
            .shadow
            .filter(|shadow| shadow.owner.is_some_and(is_element) && !value.is_base && !value.is_read_by_destructor)
    }

    /// Begins a round, and gives what the loop's variable names.
    pub fn visit(&mut self, Visit { element, at, elements, .. }: Visit, span: Span) -> Value {
        self.push(Op::Refill { at, ty: self.facts.function().variable(element).ty }, span);
        self.may_use(elements, span);
        Value { shadow: Some(Shadow { at, owner: Some(element) }), ..Value::object(self.union([at, elements], span)) }
    }
}
