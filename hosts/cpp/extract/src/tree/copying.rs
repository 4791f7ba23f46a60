//! Whether the hand-written constructors of a type give an object that is just like their source.

use clang_sys::*;

use crate::tree::{
    CallForm, Constructors, Cursor, Initialisers, Node, Tree, Type, has_empty_body, is_field_of, source_of,
};

impl<'u> Tree<'u> {
    /// Whether these constructors of `ty`, and its destructor, only handle each member, and what each box owns.
    pub fn constructs_memberwise(&self, ty: Type<'u>, which: Constructors) -> bool {
        let traits = self.types.traits(ty);
        let is_proved = |&class: &Type<'u>| self.known.memberwise.get((class, which), || self.is_proved(class, which));
        !traits.is_unknown && traits.hand_written.iter().all(is_proved)
    }

    fn is_proved(&self, class: Type<'u>, which: Constructors) -> bool {
        let shape = self.types.shape(class);
        // An instantiation may have a body of its own.
        let is_own =
            |it: &Cursor<'u>| it.is_function() && it.class().is_some_and(|own| own.ty().remove_cvref() == class);
        let mut methods = self.index.methods(class);
        methods.extend(self.index.definitions.iter().copied().filter(is_own));
        let like = |test: &dyn Fn(Cursor<'u>) -> bool| Vec::from_iter(methods.iter().copied().filter(|&it| test(it)));
        let destructors = like(&|it| it.kind() == CXCursor_Destructor);
        let is_quiet =
            !shape.has_destructor || (!destructors.is_empty() && destructors.into_iter().all(has_empty_body));
        let is_wanted =
            |it: &&Cursor<'u>| it.is_copy_constructor() || (it.is_move_constructor() && which != Constructors::Copy);
        let is_memberwise = |&written: &Cursor<'u>| {
            let own = like(&|it| it.is_constructor() && it.is_copy_or_move() && it.is_move() == written.is_move());
            (if own.is_empty() { vec![written] } else { own })
                .into_iter()
                .all(|it| self.copies_each(it, class) == Some(true))
        };
        // The class's own copy and move outrank a template, except for a source that isn't const.
        let stands_in = |it: Cursor<'u>| {
            it.is_constructor()
                && !it.is_copy_or_move()
                && it.ty().parameters().iter().map(|ty| ty.remove_cvref()).eq([class])
        };
        let is_outranked = !shape.has_forwarding || (shape.has_move && like(&stands_in).is_empty());
        !shape.has_unseen_copying
            && is_outranked
            && is_quiet
            && shape.written.iter().filter(is_wanted).all(is_memberwise)
    }

    fn copies_each(&self, constructor: Cursor<'u>, class: Type<'u>) -> Option<bool> {
        let (shape, own) = (self.types.shape(class), self.initialisers(constructor)?);
        let is_pointee = |node: &Node<'u>, field: Cursor<'u>| {
            CallForm::of_direct_call(node.unwrapped()).is_some_and(|(callee, form)| {
                callee.name() == "operator*"
                    && form.object_node().is_some_and(|it| is_field_of(it, field, own.parameter))
            })
        };
        let is_box = |field: Cursor<'u>| constructor.is_copy() && shape.boxes.contains(&field);
        if let ([(None, value)], &[field], []) = (&own.all()[..], &class.fields()[..], &shape.bases[..]) {
            let (target, form) = CallForm::of_direct_call(value.unwrapped())?;
            let target = self.initialisers(target).filter(|it| it.parameter.ty().kind() == CXType_LValueReference)?;
            let ([argument], [(Some(_), made)]) = (&form.arguments[..], &target.all()[..]) else { return None };
            let is_parameter = boxed_copy(made, field)?.named() == Some(target.parameter);
            return Some(is_box(field) && is_pointee(argument, field) && is_parameter);
        }
        let is_deep = |field: Cursor<'u>, value: &Node<'u>| {
            let value = unless_null(value, field, own.parameter).unwrap_or(value);
            is_box(field) && boxed_copy(value, field).is_some_and(|source| is_pointee(source, field))
        };
        Some(own.are_memberwise((class, &shape.bases), is_deep))
    }

    fn initialisers(&self, constructor: Cursor<'u>) -> Option<Initialisers<'u>> {
        Initialisers::of(self.consult(constructor)?, &self.types.varying_macros)
    }
}

/// `value` without the constructor of a `unique_ptr` that takes it.
fn adopted<'n, 'u>(value: &'n Node<'u>) -> &'n Node<'u> {
    let value = source_of(value).0;
    match CallForm::of_direct_call(value) {
        Some((callee, form)) if callee.is_constructor() && callee.is_standard() && form.arguments.len() == 1 => {
            adopted(form.arguments[0])
        }
        _ => value,
    }
}

/// The `x` of `other.field ? x : nullptr`.
fn unless_null<'n, 'u>(value: &'n Node<'u>, field: Cursor<'u>, other: Cursor<'u>) -> Option<&'n Node<'u>> {
    let value = adopted(value);
    let (CXCursor_ConditionalOperator, [test, then, otherwise]) = (value.kind(), &value.children[..]) else {
        return None;
    };
    let (callee, form) = CallForm::of_direct_call(test.unwrapped())?;
    let is_tested = callee.name() == "operator bool" && is_field_of(form.object_node()?, field, other);
    (is_tested && adopted(otherwise).kind() == CXCursor_CXXNullPtrLiteralExpr).then_some(then)
}

/// What `value` copies to the heap, as an object of just the type that `field` owns.
fn boxed_copy<'n, 'u>(value: &'n Node<'u>, field: Cursor<'u>) -> Option<&'n Node<'u>> {
    let (value, payload) = (adopted(value), field.ty().template_arguments().first()?.remove_cvref());
    let source = match (CallForm::of_direct_call(value), &value.children[..]) {
        (Some((callee, form)), _) if callee.is_standard() && callee.name() == "make_unique" => {
            let is_own = value.ty().remove_cvref() == field.ty().remove_cvref();
            form.arguments.first().copied().filter(|_| is_own && form.arguments.len() == 1)?
        }
        (_, [made]) if value.kind() == CXCursor_CXXNewExpr && value.ty().pointee()?.remove_cvref() == payload => made,
        _ => return None,
    };
    let (source, is_cast) = source_of(source);
    (!is_cast && source.ty().remove_cvref() == payload).then_some(source)
}
