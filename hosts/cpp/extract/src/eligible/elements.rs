//! Moves from the elements of a container: in a loop over it, and through its iterators.

use clang_sys::*;
use sysm_facts::{Builder, Object, SiteId};
use sysm_models::Kind;

use crate::body::MoveForm;
use crate::eligible::Sites;
use crate::tree::{CallForm, Node, Type};

impl<'u> Sites<'_, 'u> {
    /// The type of the elements, if the `variable` of a loop over `range` is a reference that might be moved from.
    /// `owner` is the variable that the range lies in.
    pub fn movable_elements(
        &mut self,
        range: &Node<'u>,
        owner: Object,
        variable: &Node<'u>,
        body: &Node<'u>,
    ) -> Option<Type<'u>> {
        let access = variable.expressions().next_back()?.unwrapped().referenced().filter(|it| it.is_standard())?;
        let ty = access.ty().result().referent().filter(|ty| !ty.is_const() && self.types.is_cheaper_to_move(*ty))?;
        let is_direct = variable.ty().referent().is_some_and(|referent| referent.remove_cvref() == ty);
        let is_candidate = self.are_wanted
            && is_direct
            && self.types.is(range.ty(), Kind::Container)
            && self.may_copy_from(variable, body)
            && !self.takes_address(variable, body);
        // The facts only tell one loop from all other code, so only one loop over each container can move from it.
        (is_candidate && !self.is_looped_over_later(range) && self.iterated.insert(owner)).then_some(ty)
    }

    /// A move from the `element` of a loop needs the one at `site`, which takes all the elements.
    pub fn as_container(&mut self, facts: &mut Builder, site: SiteId, element: Object) {
        self.report.sites[site.index()].is_hidden = true;
        facts.site_mut(site).share = None;
        self.container_sites.insert(element, site);
    }

    /// `x` and the type of its elements, if the iterators are `x.begin(), x.end()` and could move into a `target`.
    pub fn movable_range<'n>(
        &self,
        [first, last]: [&'n Node<'u>; 2],
        target: Type<'u>,
    ) -> Option<(&'n Node<'u>, Type<'u>)> {
        let (source, other) = (self.container_of(first, "begin")?, self.container_of(last, "end")?);
        // A set or a map has more arguments, and its iterators give nothing to move from.
        let [element, _] = source.ty().remove_cvref().template_arguments()[..] else { return None };
        let fits = self.are_wanted
            && !source.any(&|part| !matches!(part.kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr))
            && self.types.is(source.ty(), Kind::Container)
            && self.types.is_cheaper_to_move(element)
            && target.remove_cvref().template_arguments().first() == Some(&element)
            && [first, last].iter().all(|node| self.is_spelled_out(node))
            && self.are_spelled_alike(self.span_of(source), self.span_of(other));
        fits.then_some((source, element))
    }

    /// The move at `site` would wrap these iterators.
    pub fn as_range(&mut self, site: SiteId, iterators: [&Node<'u>; 2]) {
        self.report.sites[site.index()].form = MoveForm::Iterators(iterators.map(|node| self.span_of(node)));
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
            CXCursor_CallExpr => CallForm::of(node).arguments.into_iter().any(is_given),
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

    /// The `x` of `x.name()`.
    fn container_of<'n>(&self, node: &'n Node<'u>, name: &str) -> Option<&'n Node<'u>> {
        let form = CallForm::of_call(node.unwrapped())?;
        match (form.callee, &form.arguments[..]) {
            (Some(callee), []) if callee.is_standard() && callee.name() == name => {
                Some(form.object_node()?.unwrapped())
            }
            // Before C++17 the iterator is moved into the parameter.
            (callee, [only]) if callee.is_none_or(|callee| callee.is_copy_or_move()) => self.container_of(only, name),
            _ => None,
        }
    }
}
