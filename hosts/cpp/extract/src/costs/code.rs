//! One function or initialiser, in which each node leads to those around it.

use std::ops::Deref;

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_base::Span;

use crate::costs::weight::Scales;
use crate::tree::{Body, CallForm, Cursor, Node, init_captures};

/// The tree of `definition` without its lambdas' bodies and its local classes, which are definitions of their own.
pub(super) fn own_code(definition: Cursor<'_>) -> Node<'_> {
    fn prune(node: &mut Node<'_>) {
        if node.kind() == CXCursor_LambdaExpr {
            node.children = init_captures(node.cursor).filter_map(Cursor::initialiser).map(Node::new).collect();
        }
        node.children.retain(|child| !child.is_class());
        node.children.iter_mut().for_each(prune);
    }
    let mut node = Node::new(definition);
    prune(&mut node);
    node
}

pub(crate) struct Code<'c, 'u> {
    body: &'c Body<'c, 'u>,
    pub scales: &'c Scales<'u>,
    /// In the order of the text.
    pub nodes: Vec<&'c Node<'u>>,
    parents: FxHashMap<*const Node<'u>, &'c Node<'u>>,
}

impl<'c, 'u> Deref for Code<'c, 'u> {
    type Target = Body<'c, 'u>;

    fn deref(&self) -> &Self::Target {
        self.body
    }
}

impl<'c, 'u> Code<'c, 'u> {
    pub fn new(body: &'c Body<'c, 'u>, scales: &'c Scales<'u>) -> Self {
        let (mut nodes, mut parents) = (Vec::new(), FxHashMap::default());
        body.subject.walk(&mut |node| {
            nodes.push(node);
            parents.extend(node.children.iter().map(|child| (std::ptr::from_ref(child), node)));
        });
        Code { body, scales, nodes, parents }
    }

    pub fn parent(&self, node: &Node<'u>) -> Option<&'c Node<'u>> {
        self.parents.get(&std::ptr::from_ref(node)).copied()
    }

    /// From its parent outwards.
    pub fn ancestors(&self, node: &Node<'u>) -> impl Iterator<Item = &'c Node<'u>> {
        std::iter::successors(self.parent(node), |node| self.parent(node))
    }

    /// The outermost node that only hands on the value of `node`, and the one around that.
    pub fn user_of(&self, node: &'c Node<'u>) -> Option<(&'c Node<'u>, &'c Node<'u>)> {
        let parent = self.parent(node)?;
        if inner(parent).is_some() || parent.kind() == CXCursor_ConditionalOperator {
            self.user_of(parent)
        } else {
            Some((node, parent))
        }
    }

    /// The call whose object is `node`.
    pub fn call_on(&self, node: &'c Node<'u>) -> Option<(&'c Node<'u>, Cursor<'u>)> {
        let call = self.ancestors(node).find(|it| it.kind() == CXCursor_CallExpr && inner(it).is_none())?;
        let (callee, form) = CallForm::of_direct_call(call)?;
        std::ptr::eq(bare(form.object_node()?), bare(node)).then_some((call, callee))
    }

    /// The loops that repeat `node`, from the innermost outwards.
    pub fn loops_around(&self, node: &Node<'u>) -> impl Iterator<Item = &'c Node<'u>> {
        let span = self.span_of(node);
        self.ancestors(node).filter(move |it| match it.kind() {
            CXCursor_WhileStmt | CXCursor_ForStmt => true,
            CXCursor_DoStmt => it.children.last().is_some_and(|condition| condition.integer() != Some(0)),
            CXCursor_CXXForRangeStmt => it.children.get(1).is_none_or(|range| !self.span_of(range).covers(span)),
            _ => false,
        })
    }

    /// Whether a loop may run `node` again. None does after a `return` or a `throw`.
    pub fn is_in_loop(&self, node: &Node<'u>) -> bool {
        self.loops_around(node).next().is_some() && self.exit_around(node).is_none()
    }

    pub fn full_expression(&self, node: &'c Node<'u>) -> &'c Node<'u> {
        self.ancestors(node).take_while(|it| it.is_expression()).last().unwrap_or(node)
    }

    pub fn exit_around(&self, node: &Node<'u>) -> Option<&'c Node<'u>> {
        self.ancestors(node).find(|it| matches!(it.kind(), CXCursor_ReturnStmt | CXCursor_CXXThrowExpr))
    }

    pub fn declares(&self, around: &Node<'u>, variable: Cursor<'u>) -> bool {
        let at = variable.location().filter(|at| Some(at.file) == self.file);
        at.is_some_and(|at| self.span_of(around).covers(Span::at(at.offset)))
    }
}

/// What lies within parentheses, an implicit conversion, a cast that calls a constructor, or a move that is elided.
fn inner<'n, 'u>(node: &'n Node<'u>) -> Option<&'n Node<'u>> {
    let is_elided = node.kind() == CXCursor_CallExpr && node.referenced().is_none();
    match &node.children[..] {
        [only] if is_elided || node.kind() == CXCursor_CXXFunctionalCastExpr => {
            Some(only).filter(|only| only.ty().remove_cvref() == node.ty().remove_cvref())
        }
        _ => node.wrapped(),
    }
}

/// The expression that gives the value of `node`.
pub(super) fn bare<'n, 'u>(node: &'n Node<'u>) -> &'n Node<'u> {
    inner(node).map_or(node, bare)
}
