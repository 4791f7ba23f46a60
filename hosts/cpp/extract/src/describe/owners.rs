//! Classes whose hand-written copy duplicates what their fields point to. That counts as a part of the object, as the
//! elements of a container do, so a pointer that is read from such a field leads into the field too.

use clang_sys::*;
use sysm_base::{Reason, Span};
use sysm_facts::{
    Argument, Callee, Effect, Level, Node as Place, Object, Op, Passing, Pointer, SiteId, Storage, Summary, Symbol,
    Target,
};

use crate::describe::{Describer, THIS_POINTER, Value};
use crate::eligible::Sink;
use crate::tree::{CallForm, Constructors, Cursor, Family, Node, Type};

impl<'u> Describer<'_, 'u> {
    /// The `value` of the expression `node`, which names `field`.
    pub fn as_owned(&mut self, node: &Node<'u>, field: Cursor<'u>, value: Value) -> Value {
        let (types, subject, span) = (self.types, self.subject, self.span_of(node));
        let is_pointer = || {
            !field.ty().is_reference()
                && types.shape(field.ty()).family != Family::Class
                && types.holds_pointers(field.ty())
        };
        let Some(at) = value.at().filter(|_| self.is_in_owner(node) && is_pointer()) else { return value };
        let is_box = self.is_box(field);
        // A copy doesn't point into its source.
        let is_source = subject.is_function()
            && (subject.is_copy() || subject.is_move())
            && subject
                .parameters()
                .first()
                .is_some_and(|&other| other.ty().is_reference() && node.mentions_of(other) > 0);
        let is_cast = |call: &Node<'u>| {
            call.callee().is_some_and(|it| it.ty().result().is_rvalue_reference())
                && call.expressions().any(|it| std::ptr::eq(it.unwrapped(), node))
        };
        if is_source && (!is_box || (subject.is_move() && subject.any(&is_cast))) {
            if subject.is_move() {
                self.push(
                    Op::Move { from: at, to: THIS_POINTER, ty: self.symbol(field.ty()), has_pointers: is_box },
                    span,
                );
            }
            return value;
        }
        let (stand_in, mut owned) = (self.scratch(span), self.inside(at, span));
        if !is_box && types.leads_to_bare_pointers(field.ty()) {
            let further = self.allocate(Symbol::ANY, Storage::Heap, span);
            owned = self.union([owned, further], span);
            self.store(further, Some(owned), span);
        }
        self.store(stand_in, Some(owned), span);
        let written = self.written_field(at, field, span);
        if is_box {
            self.may_use(at, span);
        }
        let category = Value::object(self.union([written, stand_in], span)).category;
        Value { category, owner: None, shadow: None, ..value }
    }

    /// Where to put a new value of `field`, which is at `at`. What a box is given becomes a part of its object.
    pub fn written_field(&mut self, at: Pointer, field: Cursor<'u>, span: Span) -> Pointer {
        if !self.is_box(field) {
            return at;
        }
        let (from, to) = (Place::Argument(1, Level::Next), Place::Argument(0, Level::Exact));
        let effects = [Effect::Move { from, to }, Effect::Store { at: to, value: Place::Argument(1, Level::Second) }];
        let key =
            self.context.facts.borrow_mut().callee(Callee::new("a box", Target::Modelled(Summary::from_iter(effects))));
        let stand_in = self.scratch(span);
        self.push_call(key, [at, stand_in].map(|at| Some(Argument::new(at, Passing::Result))).into(), span);
        stand_in
    }

    /// Makes a new object at `to` from `value`, which `node` gave, as the compiler does it.
    pub fn construct_from(&mut self, node: &Node<'u>, value: Value, to: Pointer, is_move: bool, sink: Sink) {
        let first = self.site_count();
        self.copy_or_move(node, value, to, is_move, sink);
        self.note_constructions(first, node.ty());
    }

    /// The sites from `first` on make a new object of type `ty`, and assign to none.
    pub fn note_constructions(&mut self, first: usize, ty: Type<'u>) {
        for site in (first..self.site_count()).map(|site| SiteId(site as u32)) {
            self.sites.note_only_constructs(self.facts.site_mut(site), ty, Constructors::CopyAndMove);
        }
    }

    fn is_box(&self, field: Cursor<'u>) -> bool {
        field.class().is_some_and(|class| self.types.shape(class.ty()).boxes.contains(&field))
    }

    /// Whether the member expression names a field of an owner, or a field of one of those.
    fn is_in_owner(&self, node: &Node<'u>) -> bool {
        let bases = std::iter::successors(Some(node), |it| {
            Some(it.expressions().next()?.unwrapped()).filter(|it| it.ty().is_class())
        });
        let mut fields = bases.map_while(|it| it.referenced().filter(|it| it.kind() == CXCursor_FieldDecl));
        fields.any(|field| {
            let mut classes = field.scopes().skip_while(|it| it.kind() == CXCursor_UnionDecl);
            classes.next().is_some_and(|class| class.is_class() && self.types.shape(class.ty()).is_owner)
        })
    }

    /// What the destructor of the variable at `at` is to run on. If the variable can only be moved from as a whole, its
    /// own destructor is no use of its value, and gets a stand-in with the same pointers.
    pub fn destroyed_variable(&mut self, (variable, at): (Object, Pointer), ty: Type<'u>, span: Span) -> Pointer {
        let types = self.types;
        let mut classes = types.traits(ty).hand_written.clone();
        classes.retain(|&class| types.shape(class).has_destructor);
        // A class that has no move may still have a field with one.
        let has_movable_part =
            |ty: Type<'u>| types.traits(ty).direct_parts.iter().any(|&part| types.is_cheaper_to_move(part));
        let has_movable_base = |&class: &Type<'u>| types.shape(class).bases.iter().any(|&it| has_movable_part(it));
        let may_take_part = |node: &Node<'u>| match node.referenced() {
            Some(field) if node.kind() == CXCursor_MemberRefExpr && field.kind() == CXCursor_FieldDecl => {
                field.class().is_some_and(|class| classes.contains(&class.ty().remove_cvref()))
                    && has_movable_part(field.ty())
            }
            _ => node.kind() == CXCursor_UnexposedDecl || self.offers_unnamed_object(node),
        };
        if !self.sites.are_wanted
            || classes.is_empty()
            || classes.iter().any(has_movable_base)
            || self.subject.any(&may_take_part)
        {
            return at;
        }
        self.sites.bar_unnamed_parts(&mut self.facts, variable, Reason::Destructor);
        let (stand_in, held) = (self.allocate(self.symbol(ty), Storage::Temporary, span), self.load(at, span));
        self.store(stand_in, Some(held), span);
        stand_in
    }

    /// Whether `node` makes an rvalue of anything but a whole variable.
    fn offers_unnamed_object(&self, node: &Node<'u>) -> bool {
        let is_variable = |it: &Node<'u>| {
            it.unwrapped()
                .named()
                .is_some_and(|it| it.kind() != CXCursor_UnexposedDecl && it.ty().kind() != CXType_LValueReference)
        };
        match CallForm::of_direct_call(node) {
            Some((callee, form)) => {
                (callee.ty().result().is_rvalue_reference()
                    && !matches!(form.arguments[..], [only] if is_variable(only)))
                    || self.types.shape(node.ty()).moves_elements()
            }
            None => {
                matches!(node.kind(), CXCursor_CXXStaticCastExpr | CXCursor_CStyleCastExpr | CXCursor_CXXConstCastExpr)
                    && node.ty().is_class()
                    && self.has_word(self.span_of(node), "&&")
            }
        }
    }
}
