//! Moves from the elements of a container: in a loop over it, and through its iterators.

use clang_sys::*;
use sysm_facts::{Builder, Object, SiteId};
use sysm_models::Kind;

use crate::body::MoveForm;
use crate::eligible::Sites;
use crate::tree::{CallForm, Cursor, Node, Type, is_local};

impl<'u> Sites<'_, 'u> {
    /// The type of the elements, if the `variable` of a loop over `range` is a reference that might be moved from.
    pub fn movable_elements(&self, range: &Node<'u>, variable: &Node<'u>, body: &Node<'u>) -> Option<Type<'u>> {
        let access = variable.expressions().next_back()?.unwrapped().referenced().filter(|it| it.is_standard())?;
        let ty = access.ty().result().referent()?;
        let is_direct = variable.ty().referent().is_some_and(|referent| referent.remove_cvref() == ty);
        let is_own =
            |named| variable.cursor == named || variable.children.iter().any(|binding| binding.cursor == named);
        let is_element = |node: &Node<'u>| node.named().is_some_and(is_own);
        (is_direct && self.types.is(range.ty(), Kind::Container) && self.may_move_from(ty, body, &is_element))
            .then_some(ty)
    }

    /// Whether a loop's `body` might move from the element, of type `ty`, that `is_element` recognises.
    pub(super) fn may_move_from(&self, ty: Type<'u>, body: &Node<'u>, is_element: &dyn Fn(&Node<'u>) -> bool) -> bool {
        self.are_wanted
            && !ty.is_const()
            && self.types.is_cheaper_to_move(ty)
            && may_copy_from(body, is_element)
            && !takes_address((ty, self.types.may_own_its_like(ty)), body, is_element)
    }

    /// The facts only tell one loop from all other code, so only one loop over each container can move from it. `None`
    /// unless that is this loop over `range`, which lies in the variable `owner` or else behind a smart pointer.
    pub fn claim_loop(&mut self, range: &Node<'u>, owner: Option<Object>) -> Option<()> {
        let is_behind_variable =
            || self.root_of(range).is_some_and(|root| self.types.shape(root.ty()).is_smart_pointer());
        let container = owner.or_else(|| is_behind_variable().then_some(Object::WORLD))?;
        (!self.is_looped_over_later(range) && self.iterated.insert(container)).then_some(())
    }

    /// The local variable that `node` names, or reaches by fields after at most one dereference of that smart pointer.
    pub(super) fn root_of(&self, node: &Node<'u>) -> Option<Cursor<'u>> {
        let node = node.unwrapped();
        let variable = |node: &Node<'u>| node.unwrapped().named().filter(|&it| is_local(it) && !it.ty().is_pointer());
        match node.kind() {
            CXCursor_MemberRefExpr if node.referenced()?.kind() == CXCursor_FieldDecl && node.ty().is_class() => {
                self.root_of(node.expressions().next()?)
            }
            CXCursor_CallExpr => {
                let (callee, form) = CallForm::of_direct_call(node)?;
                let is_dereference = callee.is_standard() && matches!(&*callee.name(), "operator*" | "operator->");
                variable(form.object_node()?)
                    .filter(|it| is_dereference && self.types.shape(it.ty()).is_smart_pointer())
            }
            _ => variable(node),
        }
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

    fn is_looped_over_later(&self, range: &Node<'u>) -> bool {
        let (start, words) = (self.span_of(range).start, || self.text.words(self.span_of(range)));
        self.subject.any(&|node| match (node.kind(), &node.children[..]) {
            (CXCursor_ForStmt, [head @ .., _]) if self.span_of(node).start > start => {
                let is_range = |other: &Node<'u>| self.text.words(self.span_of(other)).eq(words());
                head.iter().any(|part| part.any(&is_range))
            }
            (CXCursor_CXXForRangeStmt, [_, other, _]) => {
                let span = self.span_of(other);
                span.start > start && other.unwrapped().kind() != CXCursor_CallExpr && self.text.words(span).eq(words())
            }
            _ => false,
        })
    }

    /// The `x` of `x.name()`.
    pub(super) fn container_of<'n>(&self, node: &'n Node<'u>, name: &str) -> Option<&'n Node<'u>> {
        let form = CallForm::of_call(node.unwrapped())?;
        match (form.callee, &form.arguments[..]) {
            (Some(callee), []) if callee.name() == name && self.is_built_in(&form) => {
                Some(form.object_node()?.unwrapped())
            }
            // Before C++17 the iterator is moved into the parameter.
            (callee, [only]) if callee.is_none_or(|callee| callee.is_copy_or_move()) => self.container_of(only, name),
            _ => None,
        }
    }
}

/// Whether some call or list in `body` gets the element or a part of it, or a reference is bound to that.
fn may_copy_from<'u>(body: &Node<'u>, is_element: &dyn Fn(&Node<'u>) -> bool) -> bool {
    let is_given = |operand: &Node<'u>| {
        let mut path = std::iter::successors(Some(operand.unwrapped()), |part| part.taken_from());
        operand.ty().is_class() && path.any(is_element)
    };
    body.any(&|node| match node.kind() {
        CXCursor_CallExpr => CallForm::of(node).arguments.into_iter().any(is_given),
        CXCursor_VarDecl => node.ty().is_mutable_reference() && node.expressions().any(is_given),
        kind => kind == CXCursor_InitListExpr && node.expressions().any(is_given),
    })
}

/// Whether `body` may have a pointer to an element of type `ty`, from which pointer arithmetic reaches the others.
/// If the type `is_recursive`, most such pointers lead elsewhere, and the analysis follows those that aren't made at once.
fn takes_address<'u>(
    (ty, is_recursive): (Type<'u>, bool),
    body: &Node<'u>,
    is_element: &dyn Fn(&Node<'u>) -> bool,
) -> bool {
    let is_pointer = |node: &Node<'u>| {
        node.is_expression()
            && node.ty().is_data_pointer()
            && node.ty().pointee().map(Type::remove_cvref) == Some(ty)
            && (!is_recursive || node.any(&is_element))
    };
    let is_selection =
        |node: &Node<'u>| node.kind() == CXCursor_MemberRefExpr && node.taken_from().is_some_and(is_element);
    !is_selection(body)
        && (is_pointer(body) || body.children.iter().any(|part| takes_address((ty, is_recursive), part, is_element)))
}
