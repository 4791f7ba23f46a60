//! Which model, if any, describes a declaration. A built-in one fits only the library's own, overload by overload.

use std::hash::Hash;
use std::path::Path;

use clang_sys::*;
use sysm_models::{FunctionModel, Home, Kind, Models, Overload, Parameter, TypeModel, messages};

use crate::tree::{CallForm, Cursor, File, Type, members, primary};

pub(crate) fn type_model<'u>(models: &'u Models, class: Cursor<'u>) -> Option<&'u TypeModel> {
    let model = models.type_named(&entry_name(class))?;
    let Some(home) = model.home else { return Some(model) };
    let arguments = class.ty().template_arguments();
    let owns_values = matches!(model.kind, Kind::Container | Kind::Wrapper);
    let is_proxy = owns_values && !model.takes_references && arguments.iter().any(|it| it.is_reference());
    let adapted = arguments.first().filter(|_| model.adapts).and_then(|it| it.remove_cvref().declaration());
    let adapts_unknown = adapted.is_some_and(|it| is_standard_class(it) && type_model(models, it).is_none());
    let outer = class.class();
    let fits = !is_proxy && !adapts_unknown && outer.is_none_or(|outer| !is_misfit(models, outer));
    (fits && is_class_of(home, class)).then_some(model)
}

/// The name that an entry has for `class`.
fn entry_name(class: Cursor<'_>) -> String {
    let is_message = |base: Cursor<'_>| {
        matches!(&*base.qualified_name(), "google::protobuf::Message" | "google::protobuf::MessageLite")
            && is_sealed(base)
    };
    let definition = class.definition().filter(|_| class.template().is_none());
    let children = definition.map(Cursor::children).unwrap_or_default();
    let is_final = children.iter().any(|it| it.kind() == CXCursor_CXXFinalAttr);
    let mut bases =
        children.iter().filter(|it| it.kind() == CXCursor_CXXBaseSpecifier).filter_map(|it| it.ty().declaration());
    if is_final && bases.any(is_message) { messages::MESSAGE.into() } else { class.qualified_name() }
}

/// The name of the entry for `method` of a message, unless it may give what has no model, or be no mere getter.
fn accessor_name<'u>(models: &'u Models, method: Cursor<'u>, name: &str) -> Option<String> {
    let (name, result) = (messages::accessor(name), method.ty().result().pointee_or_self());
    let is_known = result.declaration().is_none_or(|class| !class.is_class() || type_model(models, class).is_some());
    (is_known && (name != messages::GETTER || method.is_const_method()))
        .then(|| format!("{}::{name}", messages::MESSAGE))
}

/// The bases and fields of a modelled class that own something by their own models.
pub(crate) fn held_by<'u>(models: &'u Models, class: Type<'u>) -> Vec<Type<'u>> {
    let declared = class.declaration().map(members).unwrap_or_default().into_iter();
    let held = declared.filter(|member| member.kind() == CXCursor_CXXBaseSpecifier).chain(class.fields());
    let owns = |ty: &Type<'u>| {
        let model = ty.declaration().and_then(|class| type_model(models, class));
        model.is_some_and(|model| matches!(model.kind, Kind::Text | Kind::Container | Kind::Wrapper | Kind::Shared))
    };
    held.map(Cursor::ty).filter(owns).collect()
}

/// Whether `class` has the name of a type entry that doesn't hold for it.
fn is_misfit<'u>(models: &'u Models, class: Cursor<'u>) -> bool {
    models.type_named(&entry_name(class)).is_some() && type_model(models, class).is_none()
}

/// Whether the standard library wrote `class`, as it hasn't a program's `std::hash<Key>`.
pub(crate) fn is_standard_class(class: Cursor<'_>) -> bool {
    class.is_class() && primary(class).is_standard() && is_class_of(Home::System, class)
}

/// Whether `class` is a specialisation of a standard template that some other code wrote.
pub(crate) fn is_foreign_specialisation(class: Cursor<'_>) -> bool {
    primary(class).is_standard() && !is_standard_class(class)
}

fn is_in(home: Home, declaration: Cursor<'_>) -> bool {
    const TITLE_BYTES: usize = 256;
    // Apple's frameworks add an extension.
    let is_under =
        |file: File, name: &str| file.path().ancestors().skip(1).any(|it| it.file_stem().is_some_and(|it| it == name));
    let file = || declaration.location().map(|at| at.file);
    match home {
        Home::System => declaration.is_in_system_header(),
        Home::Folder(name) => file().is_some_and(|file| is_under(file, name)),
        Home::Titled { folder, titles } => file().is_some_and(|file| {
            let start = || declaration.contents(file).chunks(TITLE_BYTES).next().unwrap_or_default();
            (declaration.is_in_system_header() && is_under(file, folder))
                || titles.iter().any(|title| memchr::memmem::find(start(), title.as_bytes()).is_some())
        }),
    }
}

/// Whether a sealed library wrote `declaration`, as it hasn't a program's `fmt::formatter<Point>`.
pub(crate) fn is_sealed(declaration: Cursor<'_>) -> bool {
    let outermost = declaration.scopes().filter(|scope| scope.kind() == CXCursor_Namespace).last();
    let home = outermost.and_then(|scope| Home::of_sealed(&scope.name()));
    home.is_some_and(|home| {
        if declaration.is_class() { is_class_of(home, declaration) } else { is_function_of(home, declaration) }
    })
}

fn is_class_of(home: Home, class: Cursor<'_>) -> bool {
    let template = primary(class);
    let [class, template] = [class, template].map(|it| it.definition().unwrap_or(it));
    let file = |declaration: Cursor<'_>| declaration.location().map(|at| at.file);
    if !is_in(home, template) {
        return false;
    }
    if file(class) == file(template) {
        return true;
    }
    // An explicit instantiation lies in the program too, but its members don't.
    let text = members(class).into_iter().find(|it| it.is_declaration() || it.kind() == CXCursor_CXXBaseSpecifier);
    let text = text.unwrap_or(template);
    let is_beside = || file(text).zip(file(template)).is_some_and(|(own, its)| share_root(&own.path(), &its.path()));
    is_in(home, text) && (home != Home::System || is_beside())
}

/// Whether `header` is of the same standard library as `standard`. Other system headers specialise its templates too.
fn share_root(header: &Path, standard: &Path) -> bool {
    let is_inner = |folder: &&Path| {
        folder.file_name().and_then(|name| name.to_str()).is_some_and(|name| name == "bits" || name.starts_with("__"))
    };
    let Some(root) = standard.ancestors().skip(1).find(|folder| !is_inner(folder)) else { return false };
    let real = |path: &Path| path.canonicalize().unwrap_or(path.into());
    header.starts_with(root) || real(header).starts_with(real(root))
}

/// Whether the library wrote this very function. Its class is checked apart.
fn is_function_of(home: Home, function: Cursor<'_>) -> bool {
    // The compiler declares one of its own where that is first used.
    if function.name().starts_with("__builtin_") {
        return true;
    }
    // C's headers say `extern "C"`, or `extern "C++"` for their overloads. Another library's `log` has neither.
    let first = function.canonical();
    let is_global = first.parent().is_some_and(|scope| scope.kind() == CXCursor_TranslationUnit);
    !is_global && [first].into_iter().chain(function.definition()).all(|it| is_in(home, it))
}

/// The parameters of `function` as its template declares them, but that a number is one whatever its name.
pub(super) fn overload_of(function: Cursor<'_>) -> Overload {
    let (pattern, actual) = (primary(function), function.ty().parameters());
    let own = if pattern.kind() == CXCursor_FunctionTemplate { pattern.children() } else { Vec::new() };
    let deduced = Vec::from_iter(own.iter().filter(|it| it.kind() == CXCursor_TemplateTypeParameter).map(|it| it.ty()));
    let is_number =
        |ty: &Type<'_>| ty.is_non_pointer_scalar() && !ty.is_function() && ty.kind() != CXType_MemberPointer;
    let mut parameters = Vec::new();
    for (index, ty) in pattern.ty().parameters().into_iter().enumerate() {
        let is_mutable = ty.pointee().is_some_and(|it| !it.is_const() && !it.element().is_some_and(Type::is_const));
        parameters.push(match ty.kind() {
            CXType_Unexposed if ty.name().ends_with("...") => Parameter::Rest,
            _ if !parameters.contains(&Parameter::Rest) && actual.get(index).is_some_and(is_number) => {
                Parameter::Number
            }
            _ if ty.refers_to_function() => Parameter::Function,
            CXType_Pointer if is_mutable => Parameter::Pointer,
            CXType_Pointer => Parameter::ConstPointer,
            CXType_LValueReference if is_mutable => Parameter::Reference,
            _ if deduced.contains(&ty.remove_cvref()) => Parameter::Deduced,
            _ => Parameter::Input,
        });
    }
    parameters.extend(pattern.ty().is_variadic().then_some(Parameter::Rest));
    Overload(parameters)
}

/// What a call names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Called<'u> {
    pub function: Cursor<'u>,
    /// The class of its object, which may derive from its own.
    pub object: Option<Type<'u>>,
    /// The variable that it is the call operator of. The algorithms of `std::ranges` are such constants.
    pub constant: Option<Cursor<'u>>,
    /// How many arguments are spelled.
    pub arity: usize,
}

impl<'u> Called<'u> {
    /// A call of `function`: as that of a constant if it may be one, and then as an ordinary one.
    pub fn readings(function: Cursor<'u>, form: &CallForm<'_, 'u>) -> Vec<Self> {
        let named = form.object_node().and_then(|object| object.unwrapped().referenced());
        let constant = named.filter(|it| it.has_global_storage() && it.is_in_system_header());
        let constant = constant.filter(|_| function.name() == "operator()");
        let is_constructor = function.is_constructor();
        let object = if is_constructor { function.parent().map(Cursor::ty) } else { form.object_type() };
        let plain = Called { function, object, constant: None, arity: form.arity() };
        constant.map(|_| Called { constant, ..plain }).into_iter().chain([plain]).collect()
    }

    /// The entries that have its name and are for its library, each with that name, nearest first.
    pub fn entries(self, models: &'u Models) -> Vec<(String, &'u FunctionModel)> {
        let function = self.function;
        let own_class = function.class();
        // A body in the project is read instead, unless it uses the fields of a modelled class.
        let is_own = function.definition().is_some_and(|body| !body.is_in_system_header()) && !is_sealed(function);
        if is_own && own_class.is_none_or(|class| type_model(models, class).is_none()) {
            return Vec::new();
        }
        let names: Vec<(String, Option<Cursor<'u>>)> = match (self.constant, own_class) {
            (Some(constant), _) => vec![(constant.qualified_name(), None)],
            (None, None) => vec![(function.qualified_name(), None)],
            (None, Some(own)) => {
                let name = match function.kind() {
                    CXCursor_Constructor => "new".into(),
                    CXCursor_ConversionFunction if function.ty().result().kind() != CXType_Bool => "operator T".into(),
                    _ => function.name(),
                };
                let classes = self.object.and_then(|ty| ty.remove_cvref().declaration()).into_iter().chain([own]);
                let qualified = |class: Cursor<'u>| match entry_name(class) {
                    own if own == messages::MESSAGE => accessor_name(models, function, &name),
                    own => Some(format!("{own}::{name}")),
                };
                classes.filter_map(|class| Some((qualified(class)?, Some(class)))).collect()
            }
        };
        let entry = |(name, class): (String, Option<Cursor<'u>>)| {
            let model = models.function_named(&name, self.arity)?;
            // A user's entry is for whatever has its name.
            let fits = model.home.is_none_or(|home| {
                is_function_of(home, function)
                    && self.constant.is_none_or(|constant| is_in(home, constant))
                    && class.is_none_or(|class| is_class_of(home, class) && !is_misfit(models, class))
            });
            fits.then_some((name, model))
        };
        names.into_iter().filter_map(entry).collect()
    }

    pub fn model(self, models: &'u Models) -> Option<&'u FunctionModel> {
        let (name, model) = self.entries(models).into_iter().next()?;
        let is_probed = || {
            let overload = overload_of(self.function);
            Overload::probed(&name).any(|probed| probed.covers(&overload))
        };
        (model.home.is_none() || is_probed()).then_some(model)
    }
}
