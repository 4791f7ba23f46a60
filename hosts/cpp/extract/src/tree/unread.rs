//! Code that sysm hasn't read: the branches and the files that no unit compiles, the text that libclang skips, and the
//! users of a library. What it may do is a set of traits, which the functions that it could affect look for.

use std::hash::Hash;

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_base::Span;
use sysm_facts::{Program, Site, Symbol};

use crate::tree::{Cursor, File, Tree, is_closure, is_final, symbol_of};

/// A trait that has to do with unread code.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Unread<'n> {
    /// It has this word.
    Names(&'n str),
    /// It has this word after a `.` or a `->`.
    Selects(&'n str),
    /// It may call a method of this name, or take its address.
    Calls(&'n str),
    /// It has this name where it isn't just called, or in a call that may depend on how the arguments are passed.
    Pins(&'n str),
    /// So has a file that may use nothing of the program, and that may declare such a function for itself.
    Prototypes(&'n str),
    /// It has a function of its own with this scope and name.
    Defines(&'n str, &'n str),
    /// Such a function is in another file, and so stands in only for one with external linkage.
    Exports(&'n str, &'n str),
    /// It may declare a function of this name for itself, and call it.
    Declares(&'n str),
    /// It has a header that may stand in for one that was read, and gives this name another meaning.
    Replaces(&'n str),
    /// It defines a macro of this name.
    Redefines(&'n str),
    /// It includes a file of this name.
    Includes(&'n str),
    /// It does so within braces, where that file can't include a standard header.
    Encloses(&'n str),
    /// It has some call, and so may have those that have no name, of a constructor or an operator.
    HasCalls,
    /// It may override a method of this name.
    Overrides(&'n str),
    /// It derives a class from one of this name.
    Derives(&'n str),
    /// It has a pointer to this function.
    PointsTo(Symbol),
    /// It may give this function a named object to move from.
    MovesInto(Symbol),
    /// It may use all that has external linkage, since what was read is no whole program.
    UsesSources,
    /// It may use all that the headers declare.
    UsesHeaders,
    /// It may instantiate the headers' templates.
    UsesTemplates,
    /// Some unit has a `main`.
    HasMain,
    /// Some unit defines a function that a header declares.
    HasInterface,
}

impl Unread<'_> {
    pub fn symbol(self) -> Symbol {
        Symbol::named(("unread", self))
    }
}

/// Tells `program`, which has all its units, who else may use it. With `is_whole`, its headers have no other users.
pub fn add_unread_users(program: &mut Program, is_whole: bool) {
    let has = |unread: Unread<'_>| program.has_any(&[unread.symbol()]);
    let is_library = !program.premises().is_complete || !has(Unread::HasMain);
    let traits = [
        (is_library, Unread::UsesSources),
        (is_library || (!is_whole && has(Unread::HasInterface)), Unread::UsesHeaders),
        (!is_whole, Unread::UsesTemplates),
    ];
    program.add_traits(traits.into_iter().filter(|&(holds, _)| holds).map(|(_, unread)| unread.symbol()));
    program.add_traits(program.has_any(&[Unread::UsesHeaders.symbol()]).then(Site::points_to_text));
}

fn word_of(function: Cursor<'_>) -> String {
    let name = function.name();
    if function.is_operator() {
        "operator".into()
    } else {
        name.trim_start_matches('~').split('<').next().unwrap_or_default().into()
    }
}

/// The trait by which unread code may call `function` without naming it or its class.
pub(crate) fn nameless_calls(function: Cursor<'_>) -> Option<Unread<'static>> {
    let is_nameless = function.is_operator() || function.is_constructor();
    (is_nameless && !function.class().is_some_and(is_closure)).then_some(Unread::HasCalls)
}

impl<'u> Tree<'u> {
    /// For each of these files, the branches of `#if` in which this unit has no code.
    pub fn dormant_branches(&self, files: &[File]) -> FxHashMap<File, Vec<Span>> {
        let all = |&file: &File| (file, Vec::from_iter(self.text(file).branches().iter().map(|branch| branch.span)));
        let mut dormant = FxHashMap::from_iter(files.iter().map(all));
        let mut pending = self.unit.declarations();
        while let Some(cursor) = pending.pop() {
            let is_scope =
                matches!(cursor.kind(), CXCursor_Namespace | CXCursor_LinkageSpec) && !cursor.is_in_system_header();
            let branches = cursor.location().and_then(|at| Some((at, dormant.get_mut(&at.file)?)));
            let has_branch = branches.is_some_and(|(at, branches)| {
                branches.retain(|branch| !branch.covers(Span::at(at.offset)));
                !branches.is_empty()
                    && cursor.extent().is_some_and(|(_, span)| branches.iter().any(|&it| span.covers(it)))
            });
            if is_scope || has_branch {
                pending.extend(cursor.children());
            }
        }
        dormant
    }

    /// The trait by which code that wasn't read can name `declaration`, if any can.
    pub fn users_of(&self, declaration: Cursor<'u>) -> Option<Unread<'static>> {
        let is_local = declaration.scopes().any(Cursor::is_function);
        let file = declaration.canonical().location()?.file;
        match self.sources.contains(&file) {
            _ if is_local || declaration.is_in_system_header() => None,
            // Each includer has a static function of its own, and calls it.
            false => Some(Unread::UsesHeaders),
            true => (!declaration.has_internal_linkage()).then_some(Unread::UsesSources),
        }
    }

    /// The traits by which unread code has a body that runs instead of that of `function`.
    pub fn unread_bodies(&self, function: Cursor<'u>, is_virtual: bool) -> Vec<Symbol> {
        if !function.is_function() || function.is_in_system_header() || function.class().is_some_and(is_closure) {
            return Vec::new();
        }
        let (name, class) = (word_of(function), function.class());
        let parent = function.parent().filter(|scope| scope.is_class() || scope.kind() == CXCursor_Namespace);
        // A function in a namespace is declared within it, or qualified by it.
        let scopes = Vec::from_iter(parent.map(Cursor::name).into_iter().chain(class.is_none().then(String::new)));
        let full_name = function.name();
        let sign = full_name.strip_prefix("operator").filter(|_| function.is_operator());
        let key = sign.and_then(|sign| sign.get(..1)).filter(|first| !matches!(*first, " " | "\"")).unwrap_or(&name);
        let mut traits = Vec::from_iter(scopes.iter().map(|scope| Unread::Defines(scope, key)));
        if !function.has_internal_linkage() && name != "main" {
            traits.extend(scopes.iter().map(|scope| Unread::Exports(scope, key)));
        }
        if is_virtual && !is_final(function) && !class.is_some_and(is_final) {
            traits.push(Unread::Overrides(&name));
            traits.extend(class.and_then(|class| self.subclassers_of(class)));
        }
        traits.into_iter().map(Unread::symbol).collect()
    }

    /// Only a class in a header can be derived from elsewhere.
    pub fn subclassers_of(&self, class: Cursor<'u>) -> Option<Unread<'static>> {
        let file = class.definition()?.location()?.file;
        (!class.is_in_system_header() && !self.sources.contains(&file)).then_some(Unread::UsesHeaders)
    }

    /// The traits by which unread text may call, declare or override `function`.
    pub fn unread_mentions(&self, function: Cursor<'u>) -> Vec<Symbol> {
        let (name, class) = (word_of(function), function.class());
        if class.is_some_and(is_closure) || name == "main" {
            return Vec::new();
        }
        let mut traits = self.unread_bodies(function, false);
        if class.is_none() && !function.has_internal_linkage() && !function.is_operator() {
            traits.push(Unread::Declares(&name).symbol());
        }
        match function.kind() {
            // An operator is called with no name, on operands whose class is named somewhere.
            _ if function.is_operator() => {
                let operands = function.ty().parameters().into_iter().filter_map(|ty| ty.remove_cvref().declaration());
                let own = operands.chain(class).filter(|class| !class.is_in_system_header());
                traits.extend(own.map(|class| Unread::Names(&class.name()).symbol()));
            }
            CXCursor_CXXMethod => traits.push(Unread::Calls(&name).symbol()),
            _ => traits.push(Unread::Names(&name).symbol()),
        }
        if function.is_virtual() {
            traits.push(Unread::Overrides(&name).symbol());
        }
        traits
    }

    /// The traits by which unread text may do more with `function` than call it plainly. `None` if it has no name to tell by.
    pub fn unread_pins(&self, function: Cursor<'u>) -> Option<Vec<Symbol>> {
        let name = Some(word_of(function)).filter(|_| nameless_calls(function).is_none() && !function.is_operator())?;
        let is_free = function.class().is_none() && !function.has_internal_linkage();
        let traits = [Unread::Pins(&name)].into_iter().chain(is_free.then_some(Unread::Prototypes(&name)));
        let traits = traits.chain(function.is_virtual().then_some(Unread::Overrides(&name)));
        Some(traits.map(Unread::symbol).chain(self.unread_bodies(function, false)).collect())
    }

    /// The traits by which `function` has callers that no call shows.
    pub fn unread_callers(&self, function: Cursor<'u>) -> Vec<Symbol> {
        let mut traits = self.unread_mentions(function);
        traits.push(Unread::PointsTo(symbol_of(function)).symbol());
        traits.extend(nameless_calls(function).map(Unread::symbol));
        if !function.is_private() || function.is_virtual() {
            traits.extend(self.users_of(function).map(Unread::symbol));
        }
        traits
    }
}
