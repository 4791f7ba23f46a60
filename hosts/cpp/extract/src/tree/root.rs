//! One translation unit, with all that has been worked out about it so far.

use std::cell::RefCell;
use std::rc::Rc;

use clang_sys::*;
use rustc_hash::FxHashSet;
use sysm_base::Span;
use sysm_models::{FunctionModel, Models};

use crate::tree::{
    CallForm, Called, Closure, Constructors, Cursor, Family, File, ImplicitCode, Index, Macros, Memo, OtherBuilds,
    Special, Text, Type, Types, Unit, attributes, find_lambda, library, members,
};
use crate::{Command, is_header, is_source};

pub(crate) struct Tree<'u> {
    pub unit: &'u Unit,
    pub models: &'u Models,
    /// The C++ standard, as the last two digits of its year.
    pub standard: u32,
    pub main_file: File,
    /// All but the system headers.
    pub own_files: Vec<File>,
    /// The main file, unless it is a header, and the source files that it includes, as in a unity build.
    pub sources: Vec<File>,
    /// The files whose copies are sites.
    pub wanted: Vec<File>,
    pub index: Index<'u>,
    pub types: Types<'u>,
    pub builds: OtherBuilds,
    pub(super) known: Known<'u>,
}

#[derive(Default)]
pub(super) struct Known<'u> {
    /// The definitions whose bodies were looked into to describe some other function.
    pub consulted: RefCell<FxHashSet<Cursor<'u>>>,
    pub code: Memo<(Type<'u>, Special), Rc<ImplicitCode<'u>>>,
    pub code_of_parts: Memo<(Type<'u>, Special), Rc<ImplicitCode<'u>>>,
    pub mentions: Memo<Cursor<'u>, Rc<[Cursor<'u>]>>,
    pub callbacks: Memo<Cursor<'u>, Rc<[Cursor<'u>]>>,
    pub other_types: Memo<Cursor<'u>, bool>,
    pub memberwise: Memo<(Type<'u>, Constructors), bool>,
    texts: Memo<File, Rc<Text>>,
    names: Memo<Cursor<'u>, Rc<str>>,
    members: Memo<Cursor<'u>, Rc<[(String, Cursor<'u>)]>>,
    member_names: Memo<Type<'u>, Rc<FxHashSet<String>>>,
    closures: Memo<Type<'u>, Rc<Closure<'u>>>,
    lambdas: Memo<Type<'u>, Option<Cursor<'u>>>,
    fitting: Memo<Called<'u>, Option<&'u FunctionModel>>,
    never_returns: Memo<Cursor<'u>, bool>,
    sealed: Memo<Cursor<'u>, bool>,
    captured_elsewhere: Memo<Cursor<'u>, bool>,
}

impl<'u> Tree<'u> {
    pub fn new(unit: &'u Unit, models: &'u Models, command: &Command, wanted: Vec<File>) -> Self {
        let (files, known) = (unit.files(), Known::default());
        let own_files = Vec::from_iter(files.iter().copied().filter(|&file| !unit.is_system(file)));
        let included = own_files.iter().copied().filter(|&file| file != files[0] && is_source(&file.path()));
        let sources = (!is_header(command.path())).then_some(files[0]).into_iter().chain(included).collect();
        let text = |&file: &File| (file, known.texts.set(file, Rc::new(Text::new(unit.contents(file)))));
        let builds = OtherBuilds::of(&Vec::from_iter(own_files.iter().map(text)));
        let (standard, index, types) =
            (command.standard(), Index::of(unit), Types::new(models, builds.macros.varying()));
        Tree { unit, models, standard, main_file: files[0], own_files, sources, wanted, index, types, builds, known }
    }

    pub fn never_returns(&self, function: Cursor<'u>) -> bool {
        self.known.never_returns.get(function, || attributes::never_returns(function))
    }

    /// See [`library::is_sealed`].
    pub fn is_sealed(&self, declaration: Cursor<'u>) -> bool {
        self.known.sealed.get(declaration, || library::is_sealed(declaration))
    }

    pub fn is_captured_elsewhere(&self, parameter: Cursor<'u>) -> bool {
        self.known.captured_elsewhere.get(parameter, || attributes::is_captured_elsewhere(parameter))
    }

    pub fn text(&self, file: File) -> Rc<Text> {
        self.known.texts.get(file, || Rc::new(Text::new(self.unit.contents(file))))
    }

    pub fn qualified_name(&self, declaration: Cursor<'u>) -> Rc<str> {
        self.known.names.get(declaration, || declaration.qualified_name().into())
    }

    /// Whether the class of `ty` has this qualified name.
    pub fn is_named(&self, ty: Type<'u>, name: &str) -> bool {
        ty.remove_cvref().declaration().is_some_and(|class| &*self.qualified_name(class) == name)
    }

    /// Whether `ty` leads to a type whose functions are described.
    pub fn involves_program(&self, ty: Type<'u>) -> bool {
        self.types.reachable(ty).iter().any(|&ty| self.is_described(ty))
    }

    /// The methods of those of `classes` that are described.
    pub fn methods_of(&self, classes: Vec<Type<'u>>) -> impl Iterator<Item = Cursor<'u>> {
        classes.into_iter().filter(|&class| self.is_described(class)).flat_map(|class| self.index.methods(class))
    }

    /// The members that `class` itself declares with a name that `fits`.
    pub fn members_named(&self, class: Cursor<'u>, fits: impl Fn(&str) -> bool) -> Vec<Cursor<'u>> {
        let all = self.known.members.get(class, || members(class).into_iter().map(|it| (it.name(), it)).collect());
        all.iter().filter(|(name, _)| fits(name)).map(|&(_, member)| member).collect()
    }

    /// Whether the class or one of its bases has a member with this name.
    pub fn declares(&self, class: Type<'u>, name: &str) -> bool {
        let mut classes = self.types.class_and_bases(class).into_iter().filter_map(Type::declaration);
        classes.any(|class| !self.members_named(class, |own| own == name).is_empty())
    }

    /// `None` for another type, and for a closure whose lambda wasn't seen.
    pub fn closure(&self, ty: Type<'u>) -> Option<Rc<Closure<'u>>> {
        let ty = ty.remove_cvref();
        let lambda = self.known.lambdas.get(ty, || self.index.lambdas.get(&ty).copied().or_else(|| find_lambda(ty)))?;
        Some(self.closure_of(lambda))
    }

    pub fn closure_of(&self, lambda: Cursor<'u>) -> Rc<Closure<'u>> {
        self.known.lambdas.set(lambda.ty(), Some(lambda));
        self.known.closures.get(lambda.ty(), || Rc::new(Closure::of(lambda, |file| self.text(file))))
    }

    /// The model for a call of `function` with `arity` arguments. A method goes by the class of its object first.
    pub fn model(&self, function: Cursor<'u>, object: Option<Type<'u>>, arity: usize) -> Option<&'u FunctionModel> {
        self.model_of(Called { function, object, constant: None, arity })
    }

    pub fn model_of_call(&self, form: &CallForm<'_, 'u>) -> Option<&'u FunctionModel> {
        self.model(form.callee?, form.object_type(), form.arity())
    }

    pub fn model_of(&self, called: Called<'u>) -> Option<&'u FunctionModel> {
        self.known.fitting.get(called, || called.model(self.models))
    }

    pub fn macros(&self) -> &Macros {
        &self.builds.macros
    }

    /// The definition of `function`. Records that the description of a caller depends on its body.
    pub fn consult(&self, function: Cursor<'u>) -> Option<Cursor<'u>> {
        let definition = function.definition()?;
        self.known.consulted.borrow_mut().insert(definition);
        Some(definition)
    }

    /// Whether a method takes its object as its first parameter, which libclang shows only in the text.
    pub fn has_explicit_object(&self, method: Cursor<'u>) -> bool {
        let is_marked = |first: Cursor<'u>| {
            let Some((start, name)) = method.location().zip(first.location()) else { return false };
            let text = self.text(name.file);
            let head = Span::new(start.offset.min(name.offset), name.offset + 1);
            let may_be_this = |word: &str| word == "this" || self.macros().brings(word, &["this"]);
            text.words(head).any(may_be_this)
        };
        self.standard >= 23
            && method.is_function()
            && method.class().is_some()
            && method.parameters().first().copied().is_some_and(is_marked)
    }

    /// Whether a header declares `function`, as a library other than the standard one would.
    pub fn is_interface(&self, function: Cursor<'u>) -> bool {
        let declared = function.canonical().location();
        !function.is_standard() && declared.is_some_and(|at| !self.sources.contains(&at.file))
    }

    /// The names by which a method of `class` uses its object in any build: its fields and its methods.
    pub fn member_names(&self, class: Type<'u>) -> Rc<FxHashSet<String>> {
        let gather = || {
            let kinds = [CXCursor_FieldDecl, CXCursor_CXXMethod, CXCursor_FunctionTemplate, CXCursor_UsingDeclaration];
            let mut names = FxHashSet::default();
            for class in self.types.class_and_bases(class).into_iter().filter_map(Type::declaration) {
                names.extend(members(class).into_iter().filter(|it| kinds.contains(&it.kind())).map(Cursor::name));
                names.extend(self.types.shape(class.ty()).conditional_members.iter().map(|(name, _)| name.clone()));
                names.remove(&class.name());
            }
            Rc::new(names)
        };
        self.known.member_names.get(class.remove_cvref(), gather)
    }

    /// Whether `ty` is a class or an enumeration whose functions are described, and not modelled.
    pub fn is_described(&self, ty: Type<'u>) -> bool {
        matches!(self.types.shape(ty).family, Family::Class | Family::Closure)
            || (ty.remove_cvref().kind() == CXType_Enum
                && ty.remove_cvref().declaration().is_some_and(|named| !named.is_in_system_header()))
    }
}
