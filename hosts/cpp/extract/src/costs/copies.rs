//! Finding the copies of one function.

use clang_sys::*;
use sysm_base::Span;
use sysm_models::{Copies, Kind};

use crate::costs::code::{Code, bare, own_code};
use crate::costs::library::is_boxing;
use crate::costs::source::{Origin, Owner, is_lvalue};
use crate::tree::{Body, CallForm, Cursor, Mode, Node, Special, Type, has_user_body};

#[derive(Clone, Copy)]
pub(crate) struct Copy<'c, 'u> {
    /// The expression that makes it.
    pub maker: &'c Node<'u>,
    /// `None` for a capture.
    pub source: Option<&'c Node<'u>>,
    pub span: Span,
    pub ty: Type<'u>,
    pub origin: Origin<'u>,
    pub manner: Manner<'u>,
    pub target: Target<'u>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner<'u> {
    Direct,
    /// It goes into a new object of this other type.
    Converted(Type<'u>),
    /// This function of a library copies its argument.
    Argument(Cursor<'u>),
    /// It copies the elements of a range, or of an initializer list, or what an argument or its own object holds.
    Elements(Cursor<'u>),
    Listed(Cursor<'u>),
    Held(Cursor<'u>),
    /// It carries the elements of its own object to another place.
    Shifted(Cursor<'u>),
    /// The initialiser of this field makes it, in a constructor that the compiler wrote.
    Initialiser(Cursor<'u>),
}

/// What the copy becomes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target<'u> {
    Result,
    Variable(Cursor<'u>),
    /// The variable of a loop over a range, or of a handler.
    Bound(Cursor<'u>),
    Field(Cursor<'u>),
    /// A function, and its parameter that is a value.
    Parameter(Cursor<'u>, Cursor<'u>),
    /// A temporary for a function's `const&` parameter.
    Lent(Cursor<'u>, Cursor<'u>),
    Capture,
    Other,
}

impl<'c, 'u> Code<'c, 'u> {
    pub fn copies(&self) -> Vec<Copy<'c, 'u>> {
        let of_node = |&node: &&'c Node<'u>| match node.kind() {
            CXCursor_CallExpr => self.of_call(node),
            CXCursor_InitListExpr | CXCursor_CXXParenListInitExpr => self.of_list(node),
            CXCursor_LambdaExpr => self.of_captures(node),
            CXCursor_CXXCatchStmt => Vec::from_iter(self.of_handler(node)),
            _ => Vec::new(),
        };
        self.nodes.iter().flat_map(of_node).filter(|copy| self.scales.costs(copy.ty)).collect()
    }

    fn copy(&self, maker: &'c Node<'u>, source: &'c Node<'u>, ty: Type<'u>, manner: Manner<'u>) -> Copy<'c, 'u> {
        let (source, target) = (bare(source), self.target_of(maker));
        let span = if let Target::Bound(variable) = target { self.name_of(variable) } else { self.span_of(source) };
        Copy { maker, source: Some(source), span, ty: ty.remove_cvref(), origin: self.origin(source), manner, target }
    }

    /// Whether to initialise an object of its type from `source` is to copy.
    fn is_copied(&self, source: &Node<'u>) -> bool {
        let source = bare(source);
        let is_made_in_place = self.origin(source).owner == Owner::Temporary;
        is_lvalue(source)
            || (!is_made_in_place && (source.ty().is_const() || self.scales.immovable(source.ty()).is_some()))
    }

    fn of_call(&self, call: &'c Node<'u>) -> Vec<Copy<'c, 'u>> {
        let Some((callee, form)) = CallForm::of_direct_call(call) else { return Vec::new() };
        let own = callee.class().map(Cursor::ty);
        if let (Some(class), Some(source)) = (own.filter(|_| callee.is_copy_or_move()), form.arguments.first()) {
            let copies = self.scales.costs(class) && (!callee.is_move() || self.scales.immovable(class).is_some());
            return Vec::from_iter(copies.then(|| self.copy(call, source, class, Manner::Direct)));
        }
        if callee.is_default_constructor() && !has_user_body(callee) && self.subject.kind() != CXCursor_FieldDecl {
            return self
                .tree
                .code(call.ty(), Special::Default)
                .functions
                .iter()
                .filter_map(|&it| self.of_field(call, it))
                .collect();
        }
        let is_conversion = callee.is_constructor() && form.arity() == 1;
        let leads_to_cost = |it: &Node<'u>| self.types.reachable(it.ty()).iter().any(|&ty| self.scales.costs(ty));
        let mut operands = form.arguments.iter().copied().chain(form.object_node());
        if !(callee.is_in_system_header() || is_boxing(callee)) || !operands.any(leads_to_cost) {
            return Vec::new();
        }
        // A concatenation makes a new value, whether or not its library begins with a copy.
        if callee.is_operator() && own.is_none() && self.types.is(call.ty(), Kind::Text) {
            return Vec::new();
        }
        let mut copied = self.scales.copied_by(callee).to_vec();
        // The library's binary has the bodies of a string's methods.
        if own.is_some_and(|class| self.types.is(class, Kind::Text)) {
            let takes_text = self.tree.model_of_call(&form).is_some_and(|model| model.copies == Some(Copies::Last));
            copied = Vec::from_iter(own.filter(|_| takes_text));
        }
        copied.sort_by_key(|&ty| std::cmp::Reverse(self.scales.weight(ty)));
        let whole = if is_conversion { Manner::Converted(call.ty()) } else { Manner::Argument(callee) };
        let mut copies = Vec::<Copy<'c, 'u>>::new();
        for (source, ty, manner) in copied.into_iter().flat_map(|ty| self.sources_of(ty, callee, &form, whole)) {
            let copy = self.copy(call, source, ty, manner);
            if copies.iter().all(|known| known.span != copy.span) {
                copies.push(copy);
            }
        }
        copies
    }

    fn of_field(&self, maker: &'c Node<'u>, field: Cursor<'u>) -> Option<Copy<'c, 'u>> {
        let subject = (field.kind() == CXCursor_FieldDecl).then(|| own_code(field))?;
        let body = Body::new(self.tree, &subject, field.extent());
        let (ty, origin) = Code::new(&body, self.scales).copies().first().map(|it| (it.ty, it.origin))?;
        let (span, manner) = (self.span_of(maker), Manner::Initialiser(field));
        Some(Copy { maker, source: None, span, ty, origin, manner, target: Target::Other })
    }

    /// The operands from which the library's `callee` gets the objects of type `ty` that it copies.
    fn sources_of(
        &self,
        ty: Type<'u>,
        callee: Cursor<'u>,
        form: &CallForm<'c, 'u>,
        whole: Manner<'u>,
    ) -> Vec<(&'c Node<'u>, Type<'u>, Manner<'u>)> {
        let holds = |node: &Node<'u>| self.types.traits(bare(node).ty()).direct_parts.contains(&ty);
        let leads_to = |node: &Node<'u>| {
            self.types.reachable(node.ty()).iter().any(|&it| self.types.traits(it).direct_parts.contains(&ty))
        };
        let is_stuck = self.scales.immovable(ty).is_some();
        let referred = form.arguments.iter().copied().zip(form.parameters()).filter(|(node, parameter)| {
            let is_lent = parameter.kind() == CXType_LValueReference || parameter.is_const_reference();
            !node.is_default_argument() && (is_lent || (parameter.is_reference() && is_stuck))
        });
        let referred = Vec::from_iter(referred.map(|(node, _)| node));
        let those = |test: &dyn Fn(&Node<'u>) -> bool, manner| {
            Vec::from_iter(referred.iter().filter(|it| test(it)).map(|&it| (it, ty, manner)))
        };
        let mut found = those(&|node| node.ty().remove_cvref() == ty, whole);
        let list =
            form.arguments.iter().find(|it| self.tree.is_named(it.ty(), "std::initializer_list") && leads_to(it));
        found.extend(list.map(|&list| (list, ty, Manner::Listed(callee))));
        if found.is_empty() {
            let is_range = |pair: &&[&Node<'u>]| {
                let (first, last) = (pair[0].ty().remove_cvref(), pair[1].ty().remove_cvref());
                first == last && self.is_indirect(first) && leads_to(pair[0])
            };
            // A container's method takes a position first, and an algorithm takes its output last.
            let mut ranges = form.arguments.windows(2).filter(is_range);
            let range = if form.object.is_some() { ranges.next_back() } else { ranges.next() };
            found.extend(range.map(|range| (container_of(range[0]), ty, Manner::Elements(callee))));
        }
        if found.is_empty() {
            found = those(&holds, if matches!(whole, Manner::Converted(_)) { whole } else { Manner::Held(callee) });
        }
        if let Some(object) = form.object_node().filter(|it| leads_to(it)) {
            let is_vector = self.tree.is_named(object.ty().pointee_or_self(), "std::vector");
            if is_vector && (is_stuck || self.scales.throwing_move(ty).is_some()) {
                found.push((object, ty, Manner::Shifted(callee)));
            } else if found.is_empty() && self.types.is(object.ty().pointee_or_self(), Kind::Wrapper) {
                found.push((object, ty, Manner::Held(callee)));
            }
        }
        found
    }

    /// libclang shows a braced list as it is written, with no copies.
    fn of_list(&self, list: &'c Node<'u>) -> Vec<Copy<'c, 'u>> {
        let of_element = |element: &'c Node<'u>| {
            let field = self.slot_of(list, element);
            let is_designated = element.children.first().is_some_and(|it| it.kind() == CXCursor_MemberRef);
            let source = if is_designated { element.children.last()? } else { element };
            let ty = bare(source).ty().remove_cvref();
            let is_whole = list.ty().remove_cvref() == ty;
            let slot = match self.target_of(list) {
                Target::Variable(it) | Target::Field(it) if is_whole => it.ty(),
                _ => field.map_or(list.ty().element().unwrap_or(ty), Cursor::ty),
            };
            if !self.scales.costs(ty) || slot.is_reference() || !self.scales.costs(slot) || !self.is_copied(source) {
                return None;
            }
            let manner = if slot.remove_cvref() == ty { Manner::Direct } else { Manner::Converted(slot) };
            let copy = self.copy(list, source, ty, manner);
            Some(if is_whole { copy } else { Copy { target: field.map_or(Target::Other, Target::Field), ..copy } })
        };
        list.expressions().filter_map(of_element).collect()
    }

    fn of_captures(&self, lambda: &'c Node<'u>) -> Vec<Copy<'c, 'u>> {
        let (closure, head) = (self.tree.closure_of(lambda.cursor), self.span_of(lambda));
        let named = |name: &str| self.text.within(head).iter().find(|it| self.text.of(it) == name).map(|it| it.span);
        let copy = |span: Option<Span>, ty: Type<'u>, origin| Copy {
            maker: lambda,
            source: None,
            span: span.unwrap_or(head),
            ty: ty.remove_cvref(),
            origin,
            manner: Manner::Direct,
            target: Target::Capture,
        };
        let copied =
            closure.captures.iter().filter(|it| it.mode == Mode::Copy && !it.is_declared).map(|it| it.variable);
        let mut copies = Vec::from_iter(copied.map(|it| copy(named(&it.name()), it.ty(), self.origin_of_variable(it))));
        let this = self.enclosing_class().filter(|_| closure.this == Some(Mode::Either) && self.is_spelled_out(lambda));
        copies.extend(this.map(|ty| copy(named("this"), ty, Origin { owner: Owner::This(None), is_whole: true })));
        copies
    }

    fn of_handler(&self, handler: &'c Node<'u>) -> Option<Copy<'c, 'u>> {
        let variable = handler.children.first().filter(|it| it.kind() == CXCursor_VarDecl && it.ty().is_class())?;
        Some(Copy {
            maker: variable,
            source: None,
            span: self.name_of(variable.cursor),
            ty: variable.ty().remove_cvref(),
            origin: Origin { owner: Owner::Behind(None), is_whole: true },
            manner: Manner::Direct,
            target: Target::Bound(variable.cursor),
        })
    }

    fn target_of(&self, made: &'c Node<'u>) -> Target<'u> {
        let gives_object = made.callee().is_none_or(|callee| !callee.ty().result().is_reference());
        let Some((value, user)) = self.user_of(made).filter(|_| gives_object && made.ty().is_class()) else {
            return Target::Other;
        };
        match user.kind() {
            CXCursor_ReturnStmt => Target::Result,
            CXCursor_VarDecl | CXCursor_UnexposedDecl => match self.parent(user).map(|it| it.kind()) {
                Some(CXCursor_CXXForRangeStmt) => Target::Bound(user.cursor),
                _ if user.has_global_storage() => Target::Other,
                _ => Target::Variable(user.cursor),
            },
            CXCursor_LambdaExpr => Target::Capture,
            CXCursor_InitListExpr => self.slot_of(user, value).map_or(Target::Other, Target::Field),
            CXCursor_Constructor => {
                let pair = user.children.windows(2).find(|pair| std::ptr::eq(&pair[1], value));
                let field = pair.filter(|pair| pair[0].kind() == CXCursor_MemberRef).and_then(|it| it[0].referenced());
                field.map_or(Target::Other, Target::Field)
            }
            _ => self.parameter_for(value, user).unwrap_or(Target::Other),
        }
    }

    fn parameter_for(&self, argument: &Node<'u>, call: &'c Node<'u>) -> Option<Target<'u>> {
        let (callee, form) = CallForm::of_direct_call(call).filter(|(callee, _)| !callee.is_copy_or_move())?;
        let position = form.arguments.iter().position(|&it| std::ptr::eq(it, argument))?;
        let parameter = *callee.parameters().get(position)?;
        match parameter.ty() {
            ty if ty.is_const_reference() => Some(Target::Lent(callee, parameter)),
            ty => (!ty.is_reference()).then_some(Target::Parameter(callee, parameter)),
        }
    }
}

/// `v` for `v.begin()`, and else the iterator itself.
fn container_of<'n, 'u>(iterator: &'n Node<'u>) -> &'n Node<'u> {
    let Some((callee, form)) = CallForm::of_direct_call(bare(iterator)) else { return iterator };
    match form.arguments[..] {
        [] => form.object_node().unwrap_or(iterator),
        [only] if callee.is_constructor() => container_of(only),
        _ => iterator,
    }
}
