//! The declarations that the built-in models match, for the test that holds those against the real headers.

use std::path::Path;

use clang_sys::*;
use sysm_models::{Models, Overload};

use crate::tree::{CallForm, Called, Cursor, Node, Unit, members, overload_of, primary};

/// One overload of a name that has an entry.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Matched {
    pub name: String,
    pub overload: Overload,
    /// The header and the offset of its declaration.
    pub place: (String, u32),
}

#[derive(Debug, Default)]
pub struct OverloadSurvey {
    /// The declarations in the headers.
    pub declared: Vec<Matched>,
    /// For each function of the file itself, its name and what its last statement calls.
    pub called: Vec<(String, Vec<Matched>)>,
}

/// Parses `path`, and lists the overloads that have the name of a built-in entry, whether or not a probe runs them.
pub fn survey_overloads(path: &Path, flags: &[String]) -> Result<OverloadSurvey, Box<dyn std::error::Error>> {
    let resources = super::parse::load()?.resource_folder().map(|it| format!("-resource-dir={}", it.display()));
    let unit = Unit::parse_without_instantiating(path, &Vec::from_iter(resources.into_iter().chain(flags.to_vec())))?;
    if let Some(error) = unit.diagnostics().into_iter().find(|diagnostic| diagnostic.is_error) {
        return Err(error.text.into());
    }
    let (models, main, mut survey) = (Models::built_in(), unit.files()[0], OverloadSurvey::default());
    for declaration in unit.root().children() {
        if !declaration.location().is_some_and(|at| at.file == main) {
            add_declared(&models, declaration, &mut survey.declared);
        } else if let Some(last) = declaration.children().pop().and_then(|body| body.children().pop()) {
            let mut calls = Vec::new();
            Node::new(last).walk(&mut |node| calls.extend(called_by(&models, node)));
            survey.called.push((declaration.name(), calls));
        }
    }
    Ok(survey)
}

fn matched(name: String, function: Cursor<'_>) -> Matched {
    let at = primary(function).canonical().location();
    let place = at.map(|at| (at.file.path().display().to_string(), at.offset)).unwrap_or_default();
    Matched { name, overload: overload_of(function), place }
}

fn called_by<'u>(models: &'u Models, node: &Node<'u>) -> Option<Matched> {
    let (function, form) = CallForm::of_direct_call(node)?;
    let readings = Called::readings(function, &form);
    let (name, _) = readings.into_iter().flat_map(|called| called.entries(models)).next()?;
    Some(matched(name, function))
}

/// An inherited method is listed only if its own class has the entry.
fn add_declared(models: &Models, declaration: Cursor<'_>, declared: &mut Vec<Matched>) {
    let is_function = |it: Cursor<'_>| it.is_function() || it.kind() == CXCursor_FunctionTemplate;
    match declaration.kind() {
        CXCursor_Namespace
        | CXCursor_LinkageSpec
        | CXCursor_FriendDecl
        | CXCursor_ClassDecl
        | CXCursor_StructDecl
        | CXCursor_ClassTemplate
        | CXCursor_ClassTemplatePartialSpecialization => {
            declaration.children().into_iter().for_each(|child| add_declared(models, child, declared));
        }
        CXCursor_VarDecl if models.has_function(&declaration.qualified_name()) => {
            let all = declaration.ty().declaration().map(members).unwrap_or_default().into_iter();
            let operators = all.filter(|&it| is_function(it) && it.name() == "operator()");
            declared.extend(operators.map(|operator| matched(declaration.qualified_name(), operator)));
        }
        _ if is_function(declaration) && !declaration.is_deleted() && !declaration.is_copy_or_move() => {
            let name = name_in_template(declaration);
            if models.has_function(&name) {
                declared.push(matched(name, declaration));
            }
        }
        _ => {}
    }
}

/// The name that an entry would have for `function`, whose scopes may be templates.
fn name_in_template(function: Cursor<'_>) -> String {
    let scopes = function.scopes().filter(|scope| {
        !matches!(scope.kind(), CXCursor_LinkageSpec | CXCursor_TranslationUnit) && !scope.is_inline_namespace()
    });
    let (mut names, name) = (Vec::from_iter(scopes.map(Cursor::name)), function.name());
    let own = match name.split('<').next() {
        bare if bare == names.first().map(String::as_str) => "new".into(),
        _ if function.kind() == CXCursor_ConversionFunction && name != "operator bool" => "operator T".into(),
        _ => name,
    };
    names.reverse();
    names.push(own);
    names.join("::")
}
