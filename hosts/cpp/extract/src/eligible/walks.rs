//! Loops that step an iterator or an index through a container, and so reach each element in at most one round.

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_base::Reason;
use sysm_facts::{Builder, Object};
use sysm_models::Kind;

use crate::eligible::Sites;
use crate::tree::{CallForm, Cursor, Node, Type};

/// What a call within such a loop does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// `*it`, `it->`, `c[i]` or `c.at(i)`.
    Element,
    /// `c.size()`.
    Size,
    /// A comparison of the iterator with the end.
    Bound,
    /// `++it`.
    Step,
}

pub(crate) struct Walked<'n, 'u> {
    /// The container, or a pointer to it.
    pub range: &'n Node<'u>,
    /// The variable that `range` starts from.
    pub root: Cursor<'u>,
    /// The iterator or the index.
    pub position: Cursor<'u>,
    pub element: Type<'u>,
    /// The calls that look at no other element.
    pub roles: FxHashMap<*const Node<'u>, Role>,
}

impl<'u> Sites<'_, 'u> {
    /// The `for` statement `node`, if its `step` increments a variable of `start`, nothing else changes that, and its
    /// `body` might move from the element there.
    pub fn walked<'n>(
        &self,
        node: &'n Node<'u>,
        start: &'n Node<'u>,
        step: &'n Node<'u>,
        body: &'n Node<'u>,
    ) -> Option<Walked<'n, 'u>> {
        let step = Some(step.unwrapped()).filter(|_| self.are_wanted && start.kind() == CXCursor_DeclStmt)?;
        let position = start.children.iter().find(|it| step.taken_from().and_then(Node::named) == Some(it.cursor))?;
        let is_position = |node: &Node<'u>| node.unwrapped().named() == Some(position.cursor);
        let is_index = matches!(step.unary_operator(), CXUnaryOperator_PreInc | CXUnaryOperator_PostInc);
        let subscripted = |node: &'n Node<'u>| match self.library_call(node, &["operator[]", "at"]) {
            // Another library's subscript may make the element, or the container.
            Some(form)
                if form.callee.is_some_and(Cursor::is_standard)
                    && matches!(form.arguments[..], [index] if is_position(index)) =>
            {
                form.object_node()
            }
            _ => None,
        };
        let range = if is_index {
            // A small one may wrap around.
            let is_large = position.ty().is_integer() && position.ty().size() >= Some(4);
            let is_sequence = |range: &&Node<'u>| !self.types.shape(range.ty()).is_map();
            let mut ranges = Vec::new();
            body.walk(&mut |node| ranges.extend(subscripted(node).filter(is_sequence).map(Node::unwrapped)));
            let is_copied = |range: &&Node<'u>| {
                let is_element = |node: &Node<'u>| {
                    self.library_call(node, &["operator[]", "at"])
                        .and_then(|it| it.object_node())
                        .is_some_and(|it| are_same(it, range))
                };
                let element = self.types.shape(range.ty()).parts.first().copied();
                self.root_of(range)
                    .is_some_and(|root| root.ty().kind() != CXType_LValueReference && !range.ty().is_const())
                    && element.is_some_and(|ty| self.may_move_from(ty, body, &is_element))
            };
            ranges.into_iter().find(is_copied).filter(|_| is_large)?
        } else {
            self.library_call(step, &["operator++"]).filter(|_| self.types.is(position.ty(), Kind::View))?;
            self.container_of(position.expressions().next_back()?, "begin")?
        };
        let root = self.root_of(range)?;
        let is_range = |node: &Node<'u>| are_same(node, range);
        let is_end = |node: &Node<'u>| {
            let saved = start.children.iter().find(|it| node.unwrapped().named() == Some(it.cursor));
            let value = saved.filter(|it| body.mentions_of(it.cursor) == 0).and_then(|it| it.expressions().next_back());
            ["end", "cend"].iter().any(|end| self.container_of(value.unwrap_or(node), end).is_some_and(is_range))
        };
        let role = |node: &'n Node<'u>| {
            let on = |names| self.library_call(node, names).and_then(|form| form.object_node());
            let compared = self.library_call(node, &["operator!=", "operator==", "operator<"]);
            let compared = compared.map(|form| Vec::from_iter(form.object_node().into_iter().chain(form.arguments)));
            match compared.as_deref() {
                _ if on(&["size"]).is_some_and(is_range) => Some(Role::Size),
                _ if is_index => subscripted(node).is_some_and(is_range).then_some(Role::Element),
                Some([one, other]) => (is_position(one) && is_end(other)).then_some(Role::Bound),
                _ if std::ptr::eq(node, step) => Some(Role::Step),
                _ => on(&["operator*", "operator->"]).is_some_and(is_position).then_some(Role::Element),
            }
        };
        let (mut roles, mut element, mut harmless) = (FxHashMap::default(), None, usize::from(is_index));
        node.children[1..].iter().for_each(|part| {
            part.walk(&mut |node| {
                let own = role(node);
                roles.extend(own.map(|own| (std::ptr::from_ref(node), own)));
                element = element.or(own.filter(|&own| own == Role::Element).map(|_| node.ty().pointee_or_self()));
                // A conversion reads an index, or binds it as const.
                let is_read = node.kind() == CXCursor_UnexposedExpr
                    && node.wrapped().is_some_and(|inner| inner.named() == Some(position.cursor));
                harmless +=
                    if is_index { usize::from(is_read) } else { own.map_or(0, |_| node.mentions_of(position.cursor)) };
            })
        });
        // The tree may leave out a mention, or another build have one more.
        let (span, name) = (self.span_of(node), position.name());
        let is_steady = node.mentions_of(position.cursor) == harmless
            && self.text.words(span).filter(|word| *word == name).count() == harmless + 1
            && !self.varies_between_builds(span);
        // An index would go on in another container.
        let may_change = is_index && self.types.shape(root.ty()).is_smart_pointer() && !root.ty().is_const();
        let is_element = |node: &Node<'u>| roles.get(&std::ptr::from_ref(node)) == Some(&Role::Element);
        let element = element.filter(|&ty| self.may_move_from(ty, body, &is_element))?;
        let is_walked = is_steady && !may_change && self.types.is(range.ty().pointee_or_self(), Kind::Container);
        is_walked.then_some(Walked { range, root, position: position.cursor, element, roles })
    }

    /// `node`, if it is written out and calls a function with a built-in model and one of these names.
    fn library_call<'n>(&self, node: &'n Node<'u>, names: &[&str]) -> Option<CallForm<'n, 'u>> {
        let (callee, form) = CallForm::of_direct_call(node)?;
        let fits = names.contains(&&*callee.name()) && self.is_spelled_out(node);
        (fits && self.is_built_in(&form)).then_some(form)
    }

    pub(super) fn is_built_in(&self, form: &CallForm<'_, 'u>) -> bool {
        self.tree.model_of_call(form).is_some_and(|model| model.home.is_some())
    }

    /// A container of its own like, such as a JSON number, may be its one element, and then has another size once that
    /// is moved from. `element` stands for those of a loop that asks for the size.
    pub fn doubt_size(&self, facts: &mut Builder, element: Object) {
        self.container_sites
            .get(&element)
            .into_iter()
            .for_each(|&it| facts.site_mut(it).hold_back(Reason::SelfPointing));
    }
}

/// Whether both expressions are made of the same names in the same way.
fn are_same<'u>(one: &Node<'u>, other: &Node<'u>) -> bool {
    let (one, other) = (one.unwrapped(), other.unwrapped());
    (one.kind(), one.referenced(), one.children.len()) == (other.kind(), other.referenced(), other.children.len())
        && one.children.iter().zip(&other.children).all(|(one, other)| are_same(one, other))
}
