//! What an expression gives, and the few operations that everything else is made of.

use sysm_base::Span;
use sysm_facts::{Need, Object, Op, Path, Pointer, Storage, Symbol, Variable};

use super::Describer;
use crate::tree::Type;

/// libclang doesn't show lvalue-to-rvalue conversions, so an object is only read once something needs its value.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Form {
    /// A value that leads to no object.
    #[default]
    NoPointee,
    /// The value of a pointer.
    Address(Pointer),
    /// The object at this address.
    Object(Pointer),
}

/// The stand-in for an object, such as one element of a container, that a move from it is recorded against.
#[derive(Clone, Copy)]
pub(super) struct Shadow {
    pub at: Pointer,
    /// The function's own variable that this lies in.
    pub owner: Option<Object>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub form: Form,
    /// The text that names it, if that is a variable or a field.
    pub name: Option<Span>,
    /// The local variable or owned parameter that this directly names, or is a field of.
    pub owner: Option<Object>,
    pub shadow: Option<Shadow>,
    /// The text that casts it to an rvalue.
    pub cast: Option<Span>,
    /// It is const or volatile, or lies in something that is.
    pub is_const: bool,
    /// The same, for another reason than its variable's type.
    pub is_const_field: bool,
    /// It is a field of something whose destructor may read it.
    pub is_read_by_destructor: bool,
    /// It is only a base-class subobject of what it names.
    pub is_base: bool,
    /// It was made by this very expression.
    pub is_new: bool,
}

impl Value {
    pub fn object(at: Pointer) -> Self {
        Value { form: Form::Object(at), ..Value::default() }
    }

    pub fn new_object(at: Pointer) -> Self {
        Value { is_new: true, ..Value::object(at) }
    }

    pub fn address(to: Option<Pointer>) -> Self {
        Value { form: to.map_or(Form::NoPointee, Form::Address), ..Value::default() }
    }

    pub fn at(self) -> Option<Pointer> {
        if let Form::Object(at) = self.form { Some(at) } else { None }
    }

    /// The variable that a move from it would leave moved-from.
    pub fn subject(self) -> Option<Object> {
        self.shadow.map_or(self.owner, |shadow| shadow.owner)
    }

    /// The same value, cast to an rvalue by the text at `cast`.
    pub fn cast_at(self, cast: Span) -> Self {
        let own = self.at().zip(self.owner).map(|(at, owner)| Shadow { at, owner: Some(owner) });
        Value { cast: Some(cast), owner: None, shadow: self.shadow.or(own), ..self }
    }

    /// The same value, without what says which variable it is.
    pub fn unnamed(self) -> Self {
        Value { form: self.form, is_new: self.is_new, ..Value::default() }
    }
}

impl<'u> Describer<'_, 'u> {
    pub(super) fn symbol(&self, ty: Type<'u>) -> Symbol {
        self.context.types.symbol(ty)
    }

    pub(super) fn allocate(&mut self, ty: Symbol, storage: Storage, span: Span) -> Pointer {
        self.allocate_object(ty, storage, span).1
    }

    pub(super) fn allocate_object(&mut self, ty: Symbol, storage: Storage, span: Span) -> (Object, Pointer) {
        self.facts.local(Variable::new("", ty, span).stored(storage))
    }

    /// An object to keep pointers in for a moment.
    pub(super) fn scratch(&mut self, span: Span) -> Pointer {
        self.allocate(Symbol::ANY, Storage::Temporary, span)
    }

    pub(super) fn follow(&mut self, from: Pointer, path: Path, span: Span) -> Pointer {
        self.facts.follow(from, path, span)
    }

    pub(super) fn load(&mut self, from: Pointer, span: Span) -> Pointer {
        self.facts.load(from, span)
    }

    pub(super) fn store(&mut self, at: Pointer, value: Option<Pointer>, span: Span) {
        if let Some(value) = value {
            self.push(Op::Store { at, value }, span);
        }
    }

    /// A pointer that may be any of these.
    pub(super) fn union(&mut self, pointers: impl IntoIterator<Item = Pointer>, span: Span) -> Pointer {
        let pointers = Vec::from_iter(pointers);
        if let [only] = pointers[..] {
            return only;
        }
        let into = self.facts.pointer();
        pointers.into_iter().for_each(|from| self.push(Op::Flow { into, from, path: Path::Same }, span));
        into
    }

    pub(super) fn escape(&mut self, value: Option<Pointer>, span: Span) {
        self.store(self.world, value, span);
    }

    pub(super) fn may_use(&mut self, at: Pointer, span: Span) {
        self.push(Op::Read { at, need: Need::Possible }, span);
    }

    /// A use that needs the value. A smart pointer that was moved from is null, which is a value.
    pub(super) fn need(&mut self, value: Value, ty: Type<'u>, span: Span) {
        let types = &self.context.types;
        let is_certain = types.is_emptied_by_move(ty) && !types.shape(ty).is_nullable();
        let need = if is_certain { Need::Certain(self.symbol(ty)) } else { Need::Possible };
        if let Some(at) = value.at() {
            self.push(Op::Read { at, need }, value.name.unwrap_or(span));
        }
    }

    pub(super) fn write(&mut self, at: Pointer, ty: Type<'u>, span: Span) {
        self.push(Op::Write { at, ty: self.context.types.written(ty) }, span);
    }

    pub(super) fn change_anything(&mut self, span: Span) {
        self.push(Op::Write { at: self.world, ty: Symbol::ANY }, span);
    }

    /// Reads a value of type `ty` that is no class, and gives where it points.
    pub(super) fn rvalue(&mut self, value: Value, ty: Type<'u>, span: Span) -> Option<Pointer> {
        match value.form {
            Form::NoPointee => None,
            Form::Address(to) => Some(to),
            Form::Object(at) if ty.element().is_some() => Some(self.follow(at, Path::Inside, span)),
            Form::Object(at) => {
                if !self.is_own_scalar(value) {
                    self.may_use(at, value.name.unwrap_or(span));
                }
                self.context.types.holds_pointers(ty).then(|| self.load(at, span))
            }
        }
    }

    /// Whether it is a whole variable that is no class, so that no edit is about it.
    pub(super) fn is_own_scalar(&self, value: Value) -> bool {
        value.owner.is_some_and(|owner| self.lifetimes.is_scalar(owner))
    }

    /// The address of the object. A prvalue is materialised as a temporary.
    pub(super) fn address(&mut self, value: Value, ty: Type<'u>, span: Span) -> Pointer {
        match value.form {
            Form::Object(at) => at,
            Form::NoPointee => self.allocate(self.symbol(ty), Storage::Temporary, span),
            Form::Address(to) => {
                let at = self.allocate(self.symbol(ty), Storage::Temporary, span);
                self.store(at, Some(to), span);
                at
            }
        }
    }

    /// The object that a pointer of this value leads to. A null pointer leads to none.
    pub(super) fn dereference(&mut self, to: Option<Pointer>) -> Value {
        Value::object(to.unwrap_or_else(|| self.facts.pointer()))
    }

    /// Anything may be done to the value, and to all that it leads to.
    pub(super) fn unknown(&mut self, value: Value, span: Span) {
        match value.form {
            Form::NoPointee => self.change_anything(span),
            Form::Address(at) | Form::Object(at) => self.push(Op::Unknown { at }, span),
        }
    }

    /// A value of type `ty` about which nothing is known.
    pub(super) fn anything(&self, ty: Type<'u>) -> Value {
        if ty.is_void() { Value::default() } else { Value::object(self.world) }
    }
}
