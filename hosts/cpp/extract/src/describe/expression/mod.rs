//! Expressions.

mod braces;
mod cast;
mod condition;
mod count;
mod idiom;
mod lambda;
mod name;
mod number;
mod operator;
mod term;
mod tracked;

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Op, Pointer, Storage, Symbol};

use crate::describe::{Category, Describer, Destination, Value, Work, thrown_destructors};
use crate::eligible::Sink;
use crate::tree::{Node, Special, Type};

impl<'u> Describer<'_, 'u> {
    /// Describes `node`, and leaves it to the caller to read, take or change the object that it designates.
    pub fn operand(&mut self, node: &Node<'u>) -> Value {
        let value = self.temporary_copy(node).unwrap_or_else(|| self.expression(node, None));
        self.finish_update(node);
        value
    }

    /// Describes `node`, which is no class, and gives where its value points.
    pub fn scalar(&mut self, node: &Node<'u>) -> Option<Pointer> {
        let value = self.operand(node);
        self.rvalue(value, node.ty(), self.span_of(node))
    }

    pub fn discard(&mut self, node: &Node<'u>) {
        let value = self.operand(node);
        if let Some(at) = value.at()
            && value.name.is_some()
            && !self.is_own_scalar(value)
        {
            self.may_use(at, self.span_of(node));
        }
    }

    /// Initialises the object or the reference of type `ty` at `at`.
    pub fn initialise(&mut self, at: Pointer, ty: Type<'u>, node: &Node<'u>, sink: Sink) {
        let span = self.span_of(node);
        if let Some(referent) = ty.referent() {
            let value = self.operand(node);
            let address = self.address(value, referent, span);
            if !referent.is_const() {
                self.sites.note_mutable_use(&mut self.facts, value.owner);
            }
            self.store(at, Some(address), span);
        } else if ty.is_class() || ty.element().is_some() {
            let value = match node.kind() {
                CXCursor_InitListExpr => self.braces(node, ty, Some(Destination { at, sink })),
                _ => self.expression(node, Some(Destination { at, sink })),
            };
            if !value.is_new || value.at() != Some(at) {
                self.copy_or_move(node, value, at, value.is_new, sink);
            }
        } else {
            self.note_trivial_copy(node.unwrapped());
            let value = self.scalar(node);
            self.store(at, value, span);
        }
    }

    /// Initialises something that lasts from the full expression `node`.
    pub fn define_at(&mut self, at: Pointer, ty: Type<'u>, node: &Node<'u>) {
        self.full_expression(|this| this.initialise(at, ty, node, Sink::Stored));
    }

    /// Where to make an object of type `ty`.
    pub fn place_for(&mut self, destination: Option<Destination>, ty: Type<'u>, node: &Node<'u>) -> Destination {
        destination.unwrap_or_else(|| Destination { at: self.temporary(ty, self.span_of(node)), sink: Sink::Other })
    }

    pub fn expression(&mut self, node: &Node<'u>, destination: Option<Destination>) -> Value {
        if let Some(inner) = node.wrapped() {
            return self.implicit_cast(node, inner, destination);
        }
        let span = self.span_of(node);
        match (node.kind(), &node.children[..]) {
            (CXCursor_DeclRefExpr, _) => self.name(node),
            (CXCursor_MemberRefExpr, _) => self.member(node),
            (CXCursor_CXXThisExpr, _) => {
                self.mark_visited(node);
                Value::address(self.this_object().at())
            }
            (CXCursor_CallExpr, _) if let Some(value) = self.walk_on(node) => value,
            (CXCursor_CallExpr, _) => {
                self.consider_update(node);
                let value = self.call(node, destination);
                self.note_count(node);
                value
            }
            (CXCursor_InitListExpr | CXCursor_CXXParenListInitExpr, _) => self.braces(node, node.ty(), destination),
            (CXCursor_CompoundLiteralExpr, [.., list]) if list.kind() == CXCursor_InitListExpr => {
                self.braces(list, node.ty(), destination)
            }
            (CXCursor_LambdaExpr, _) => self.lambda(node, destination),
            (CXCursor_UnaryOperator, [operand]) => self.unary(node, operand),
            (CXCursor_BinaryOperator | CXCursor_CompoundAssignOperator, [left, right]) => {
                self.binary(node, left, right)
            }
            (CXCursor_ConditionalOperator, [_, _, _]) => self.conditional(node, destination),
            (CXCursor_ArraySubscriptExpr, [_, _]) => {
                self.need_owner(&node.children[0]);
                let operands = self.unsequenced(2, false, |this, index| this.scalar(&node.children[index]));
                for (&value, operand) in operands.iter().zip(&node.children) {
                    self.note_step(value, operand.unwrapped().ty(), span);
                }
                let array = self.union(operands.into_iter().flatten(), span);
                Value { name: Some(span), ..Value::object(self.inside(array, span)) }
            }
            (CXCursor_CStyleCastExpr | CXCursor_CXXStaticCastExpr..=CXCursor_CXXFunctionalCastExpr, [.., inner])
                if inner.is_expression() =>
            {
                self.explicit_cast(node, inner, destination)
            }
            (CXCursor_CXXThrowExpr, thrown) => self.throw_expression(thrown.first(), span),
            (CXCursor_CXXNewExpr, _) => self.new_expression(node),
            (CXCursor_CXXDeleteExpr, [operand]) => self.delete_expression(operand, span),
            (CXCursor_CXXTypeidExpr, _) => {
                node.expressions().for_each(|operand| self.discard(operand));
                self.may_throw();
                self.anything(node.ty())
            }
            // `sizeof`, `alignof` and `noexcept` evaluate nothing.
            (CXCursor_UnaryExpr | CXCursor_SizeOfPackExpr, _)
            | (CXCursor_ConceptSpecializationExpr | CXCursor_RequiresExpr, _) => {
                let is_constant =
                    node.children.iter().all(|it| it.ty().kind() != CXType_VariableArray) && node.integer().is_some();
                // A macro may put its argument in a `sizeof` so as to leave it out of this build.
                if is_constant && self.is_spelled_out(node) {
                    self.mark_all_visited(span);
                }
                Value::default()
            }
            (CXCursor_StringLiteral, _) => self.dereference(None),
            (_, []) if node.ty().is_non_pointer_scalar() => Value::default(),
            (CXCursor_GNUNullExpr, []) => Value::default(),
            (_, []) => self.anything(node.ty()),
            _ => self.opaque(node),
        }
    }

    /// Something that isn't understood. It may do anything with its operands, any number of times.
    pub fn opaque(&mut self, node: &Node<'u>) -> Value {
        let span = self.span_of(node);
        self.gaps.opaque_depth += 1;
        self.unsequenced(node.children.len(), false, |this, index| match &node.children[index] {
            child if child.is_expression() => {
                let value = this.operand(child);
                this.unknown(value, span);
            }
            child if matches!(child.kind(), CXCursor_OverloadedDeclRef | CXCursor_MemberRef | CXCursor_ParmDecl) => {}
            child => {
                this.gaps.has_unknown_flow = true;
                this.statement(child);
                // The value of a statement expression is that of its last statement.
                if let Some(last) = child.children.last()
                    && last.is_expression()
                {
                    let value = this.operand(last);
                    this.unknown(value, span);
                }
            }
        });
        self.gaps.opaque_depth -= 1;
        self.change_anything(span);
        self.may_observe_shares(span);
        self.may_throw();
        self.anything(node.ty())
    }

    fn conditional(&mut self, node: &Node<'u>, destination: Option<Destination>) -> Value {
        let (ty, span) = (node.ty(), self.span_of(node));
        let arms = self.conditional_arms(node, |this, arm| {
            let value = this.expression(arm, destination);
            // Afterwards it isn't known which arm was moved from, so the move is recorded here.
            if destination.is_some() {
                this.take(value, ty, span);
            }
            value
        });
        let arms = arms.into_iter().filter(|arm| arm.category != Category::NoPointee).collect::<Vec<_>>();
        if arms.iter().all(|arm| arm.at().is_some()) && (arms.len() == 2 || ty.is_class()) {
            let mut places: Vec<Pointer> = arms.iter().filter_map(|arm| arm.at()).collect();
            places.dedup();
            return Value { is_new: arms.iter().all(|arm| arm.is_new), ..Value::object(self.union(places, span)) };
        }
        // One arm may be an object and the other a `throw`, so it may still be assigned to.
        if let [only] = arms[..]
            && node.children[1..].iter().any(|arm| arm.ty().is_void())
        {
            return only.unnamed();
        }
        let values: Vec<Pointer> = arms.into_iter().filter_map(|arm| self.rvalue(arm, ty, span)).collect();
        Value::address((!values.is_empty()).then(|| self.union(values, span)))
    }

    /// A `?:`, whose arms `describe` describes.
    pub fn conditional_arms(
        &mut self,
        node: &Node<'u>,
        mut describe: impl FnMut(&mut Self, &Node<'u>) -> Value,
    ) -> [Value; 2] {
        let (otherwise, done) = (self.facts.label(), self.facts.label());
        self.test(&node.children[0], otherwise);
        self.facts.enter_region(false, self.span_of(&node.children[0]));
        let one = describe(self, &node.children[1]);
        self.facts.jump(done);
        self.facts.place(otherwise);
        let other = describe(self, &node.children[2]);
        self.facts.leave_region();
        self.facts.place(done);
        [one, other]
    }

    /// Its operands are those of the placement, an array's length, and the initialiser.
    fn new_expression(&mut self, node: &Node<'u>) -> Value {
        let (span, made) = (self.span_of(node), node.ty().pointee_or_self());
        let mut parts: Vec<&Node<'u>> = node.expressions().collect();
        let element = |ty: Type<'u>| ty.innermost().remove_cvref();
        let initialiser =
            parts.pop_if(|last| element(last.ty()) == element(made) || last.kind() == CXCursor_InitListExpr);
        let allocation = self.allocate(self.symbol(made), Storage::Heap, span);
        let mut places = vec![allocation];
        for part in parts {
            let value = self.operand(part);
            match self.rvalue(value, part.ty(), span) {
                Some(storage) if part.ty().is_data_pointer() => {
                    self.push(Op::Write { at: storage, ty: Symbol::ANY }, span);
                    places.push(self.reinterpret(storage, part.ty().pointee().unwrap_or(made), made, span));
                }
                // It is passed to a user-defined `operator new`.
                _ if part.ty().is_class() && self.tree.is_described(part.ty()) => {
                    self.unknown(value, span);
                    places.push(self.world);
                }
                _ => {}
            }
        }
        if self.tree.declares(made, "operator new") {
            self.change_anything(span);
            places.push(self.world);
        }
        let at = self.union(places, span);
        self.may_throw();
        // A pointer in parentheses may be the initialiser or the placement argument.
        if let Some(value) = initialiser {
            let ty = if value.ty().is_void() { made } else { value.ty().remove_cvref() };
            self.initialise(at, ty, value, Sink::Other);
        }
        if initialiser.is_some() && made.is_data_pointer() && made.pointee().is_some_and(Type::is_void) {
            self.push(Op::Unknown { at }, span);
        }
        self.may_observe_shares(span);
        Value::address(Some(at))
    }

    fn throw_expression(&mut self, thrown: Option<&Node<'u>>, span: Span) -> Value {
        if let Some(thrown) = thrown {
            self.note_result(thrown);
            self.initialise(self.world, thrown.ty().remove_cvref(), thrown, Sink::Other);
        }
        self.may_observe_shares(span);
        if let Some(ty) = thrown.map(Node::ty).filter(|&ty| self.tree.code(ty, Special::Destroy).may_read()) {
            self.context.request(Work::Destructor(ty.remove_cvref(), thrown_destructors()));
        }
        // If nothing catches it, the terminate handler runs before any variable ends.
        self.may_use(self.world, span);
        self.throw_from_expression(false, span);
        Value::default()
    }

    fn delete_expression(&mut self, operand: &Node<'u>, span: Span) -> Value {
        let Some((at, ty)) = self.scalar(operand).zip(operand.ty().pointee()) else { return Value::default() };
        self.destroy_dynamically(at, ty, span);
        if self.tree.declares(ty, "operator delete") {
            self.push(Op::Unknown { at }, span);
        }
        Value::default()
    }

    /// Destroys the object at `at`, whose dynamic type may derive from `ty`.
    pub fn destroy_dynamically(&mut self, at: Pointer, ty: Type<'u>, span: Span) {
        let is_polymorphic = self.types.is_polymorphic(ty);
        self.destroy(at, ty, span);
        if is_polymorphic {
            self.destroy_by_dispatch(at, ty, span);
        }
        self.push(Op::Write { at, ty: if is_polymorphic { Symbol::ANY } else { self.types.written(ty) } }, span);
        self.may_observe_shares(span);
    }

    /// Describes the source of a copy, and has `copy` describe the copy. Each arm of a `?:` is a source of its own.
    pub fn copy_each_arm(&mut self, node: &Node<'u>, copy: &mut dyn FnMut(&mut Self, &Node<'u>, Value)) -> Value {
        let inner = node.unwrapped();
        let is_plain = |arm: &Node<'u>| !arm.ty().is_const() && arm.ty() == node.ty().remove_cvref();
        if inner.kind() == CXCursor_ConditionalOperator
            && inner.children.len() == 3
            && inner.children[1..].iter().all(is_plain)
        {
            let [one, other] = self.conditional_arms(inner, |this, arm| this.copy_each_arm(arm, copy));
            return Value::object(self.union(one.at().into_iter().chain(other.at()), self.span_of(node)));
        }
        let value = self.operand(node);
        copy(self, node, value);
        value
    }
}
