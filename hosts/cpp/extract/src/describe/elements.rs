//! Moves from the elements of a container. The facts know a container and its elements as one object, so these are
//! told apart as fields that the container is said to have.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Field, Object, Op, Path, Pointer, SiteId, Symbol, Variable};
use sysm_models::{End, Kind};

use super::copy::Sink;
use super::value::{Shadow, Value};
use super::{Describer, Form};
use crate::body::MoveForm;
use crate::tree::{Node, Type};

/// Parts of a container.
#[derive(Clone, Copy)]
pub(super) enum Part {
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
    pub(super) fn note_step(&mut self, value: Option<Pointer>, ty: Type<'u>, span: Span) {
        if let Some(at) = value.filter(|_| ty.is_pointer() && ty.pointee().is_some_and(Type::is_class)) {
            self.push(Op::Identify { at, against: None }, span);
        }
    }

    /// Whether `node` is `&c[i]` or `c.data()`. That leads to all of the container, so a step from it stays there.
    pub(super) fn is_address_in_container(&self, node: &Node<'u>) -> bool {
        let node = node.unwrapped();
        let (call, name) = match &node.children[..] {
            [element] if node.kind() == CXCursor_UnaryOperator => (element.unwrapped(), "operator[]"),
            _ => (node, "data"),
        };
        Form::of_direct_call(call).is_some_and(|(callee, form)| {
            let is_container = |ty| self.context.types.shape(ty).is(Kind::Container);
            callee.is_standard()
                && callee.name() == name
                && form.object_type().is_some_and(is_container)
                && (name == "data" || node.unary_operator() == CXUnaryOperator_AddrOf)
        })
    }

    pub(super) fn part(&mut self, container: Pointer, part: Part, ty: Type<'u>, span: Span) -> Pointer {
        let name = match part {
            Part::End(End::First) => "front()",
            Part::End(End::Only) => "value()",
            Part::End(_) => "back()",
            Part::Rest => "size()",
            Part::Visited => "begin()",
            Part::Unvisited => "end()",
        };
        let field = self.facts.field(Field::new(Symbol::named((name, self.symbol(ty))), name, self.symbol(ty)));
        self.follow(container, Path::Field(field), span)
    }

    /// Prepares a loop over `range`, if its variable is a reference to elements that might be moved from. A move from
    /// one then needs a second, hidden move: that of all the elements, as far as anything but this loop can tell.
    pub(super) fn begin_visit(
        &mut self,
        range: &Node<'u>,
        value: Value,
        variable: &Node<'u>,
        body: &Node<'u>,
    ) -> Option<Visit> {
        let (types, span) = (&self.context.types, self.span_of(range));
        let access = variable.expressions().next_back()?.unwrapped().referenced().filter(|it| it.is_standard())?;
        let ty = access.ty().result().referent().filter(|ty| !ty.is_const() && types.is_cheaper_to_move(*ty))?;
        let is_direct = variable.ty().referent().is_some_and(|referent| referent.remove_cvref() == ty);
        if value.is_const || value.is_base {
            return None;
        }
        let owner = value.owner?;
        let is_candidate = self.is_wanted && is_direct && types.shape(range.ty()).is(Kind::Container);
        // The parts only tell one loop from all other code, so only one loop over each container can move from it.
        if !is_candidate
            || !self.may_copy_from(variable, body)
            || self.takes_address(variable, body)
            || self.is_looped_over_later(range)
            || !self.iterated_containers.insert(owner)
        {
            return None;
        }
        let container = value.at()?;
        if value.is_new {
            self.facts.variable_mut(owner).name = "<range>".into();
        }
        // A temporary is new in each round of an outer loop. If it might become a reference, a refill would count as a
        // change.
        if value.is_new && self.subjects.iter().all(|&(_, subject)| subject != owner) {
            self.push(Op::Refill { at: container, ty: self.symbol(range.ty()) }, span);
        }
        let (from, to) = (self.part(container, Part::Unvisited, ty, span), self.scratch(span));
        let whole = self.site(value, span, range.cursor, Sink::Other)?;
        self.body.sites[whole.index()].is_hidden = true;
        self.facts.site_mut(whole).share = None;
        self.push(Op::Copy { from, to, site: Some(whole), has_pointers: false }, span);
        let (element, at) =
            self.facts.local(Variable::new(&variable.name(), self.symbol(ty), self.name_of(variable.cursor)));
        let described = self.facts.variable_mut(element);
        described.floor = Some(element);
        if described.name.is_empty() {
            described.name.push_str("<element>");
        }
        self.container_sites.insert(element, whole);
        if variable.kind() == CXCursor_VarDecl {
            self.consider_constant(variable.cursor, element);
        }
        let visited = self.part(container, Part::Visited, ty, span);
        Some(Visit { element, at, elements: self.follow(visited, Path::Inside, span) })
    }

    /// Whether some call or list in `body` gets `variable`, or a field of it.
    fn may_copy_from(&self, variable: &Node<'u>, body: &Node<'u>) -> bool {
        let is_own =
            |named| variable.cursor == named || variable.children.iter().any(|binding| binding.cursor == named);
        let is_given = |operand: &Node<'u>| {
            let path = std::iter::successors(Some(operand.unwrapped()), |node| match node.kind() {
                CXCursor_MemberRefExpr => node.expressions().next().map(Node::unwrapped),
                _ => None,
            });
            operand.ty().is_class() && path.last().and_then(|root| root.referenced()).is_some_and(is_own)
        };
        body.any(&|node| match node.kind() {
            CXCursor_CallExpr => Form::of(node).arguments.into_iter().any(is_given),
            kind => kind == CXCursor_InitListExpr && node.expressions().any(is_given),
        })
    }

    /// Whether `body` may have a pointer to an element, from which pointer arithmetic reaches the others.
    fn takes_address(&self, variable: &Node<'u>, body: &Node<'u>) -> bool {
        let pointee = variable.ty().referent().map(Type::remove_cvref);
        body.any(&|node| {
            node.is_expression()
                && node.ty().is_data_pointer()
                && node.ty().pointee().map(Type::remove_cvref) == pointee
        })
    }

    fn is_looped_over_later(&self, range: &Node<'u>) -> bool {
        let (start, words) = (self.span_of(range).start, || self.text.words(self.span_of(range)));
        self.subject.any(&|node| match (node.kind(), &node.children[..]) {
            (CXCursor_CXXForRangeStmt, [_, other, _]) => {
                let span = self.span_of(other);
                span.start > start && other.unwrapped().kind() != CXCursor_CallExpr && self.text.words(span).eq(words())
            }
            _ => false,
        })
    }

    /// Begins a round, and gives what the loop's variable names.
    pub(super) fn visit(&mut self, Visit { element, at, elements }: Visit, span: Span) -> Value {
        self.push(Op::Refill { at, ty: self.facts.function().variable(element).ty }, span);
        self.may_use(elements, span);
        Value { shadow: Some(Shadow { at, owner: Some(element) }), ..Value::object(self.union([at, elements], span)) }
    }

    /// The site of a call whose last two arguments are `x.begin(), x.end()`, and that copies those elements into
    /// a container of type `target`.
    pub(super) fn copy_range(&mut self, arguments: &[&Node<'u>], target: Type<'u>) -> Option<SiteId> {
        let &[.., first, last] = arguments else { return None };
        if !self.is_wanted {
            return None;
        }
        let types = &self.context.types;
        let (source, other) = (self.container_of(first, "begin")?, self.container_of(last, "end")?);
        let [span, other] = [source, other].map(|node| self.span_of(node));
        let is_path = !source.any(&|part| !matches!(part.kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr));
        // A set or a map has more arguments, and its iterators give nothing to move from.
        let [element, _] = source.ty().remove_cvref().template_arguments()[..] else { return None };
        let fits = types.shape(source.ty()).is(Kind::Container)
            && types.is_cheaper_to_move(element)
            && target.remove_cvref().template_arguments().first() == Some(&element)
            && [first, last].iter().all(|node| self.is_spelled_out(node))
            && self.text.words(span).eq(self.text.words(other));
        if !is_path || !fits {
            return None;
        }
        let value = Some(self.operand(source)).filter(|value| value.owner.is_some())?;
        let (site, to) = (self.site(value, span, source.cursor, Sink::Other)?, self.scratch(span));
        self.body.sites[site.index()].form = MoveForm::Iterators([first, last].map(|node| self.span_of(node)));
        self.note_copy(span, element, to, false);
        self.push(Op::Copy { from: value.at()?, to, site: Some(site), has_pointers: false }, span);
        Some(site)
    }

    /// The `x` of `x.name()`.
    fn container_of<'n>(&self, node: &'n Node<'u>, name: &str) -> Option<&'n Node<'u>> {
        let form = Form::of_call(node.unwrapped())?;
        match (form.callee, &form.arguments[..]) {
            (Some(callee), []) if callee.is_standard() && callee.name() == name => {
                Some(form.object?.node()?.unwrapped())
            }
            // Before C++17 the iterator is moved into the parameter.
            (callee, [only]) if callee.is_none_or(|callee| callee.is_copy_or_move()) => self.container_of(only, name),
            _ => None,
        }
    }
}
