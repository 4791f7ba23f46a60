//! What the declarations of some files offer and use, piece by piece.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::order::{Includes, Piece};
use crate::tree::{Cursor, Type, is_template};

/// One piece's reference to a declaration in the preamble.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Reference {
    pub from: Piece,
    /// The pieces that are known to declare it.
    pub declared: Vec<Piece>,
    pub name: String,
    pub kind: Lookup,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Lookup {
    /// It has to be declared by then.
    Here,
    /// An instantiation finds it through its arguments, at the end of the unit.
    AtTheEnd,
    /// A type, which several standard headers may define under one guard.
    Type,
    /// A function of `std` by its bare name, which a header such as `<math.h>` may have made global.
    Bare,
    /// A function that a using-declaration may have brought.
    Function,
}

/// A declaration in a namespace, which later text could find by its name.
#[derive(Serialize, Deserialize)]
pub(super) struct Declared {
    pub piece: Piece,
    /// `None` for an operator or a using-directive, which need not be spelled.
    pub name: Option<String>,
    /// The outermost namespace, or nothing.
    pub namespace: String,
    /// It can stand beside others of its name, or choose among them.
    pub is_overload: bool,
    /// It defines a class that the preamble only declares.
    pub completes: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Names {
    pub references: FxHashSet<Reference>,
    pub declared: Vec<Declared>,
    /// The pieces with a using-declaration of each name, in a namespace.
    pub usings: FxHashMap<String, Vec<Piece>>,
    /// The first and last piece of each declaration that has an `#include` within it, and whether it is an `extern "C"`.
    pub enclosures: Vec<(Piece, Piece, bool)>,
    /// The outermost namespaces that standard files open, and those that others do.
    pub standard_namespaces: FxHashSet<String>,
    pub namespaces: FxHashSet<String>,
    /// The standard declarations of each word, as [`super::words::Words::probed`] has it, each with where the classes
    /// of its parameters are defined.
    pub standard: FxHashMap<String, Vec<(Piece, Vec<Piece>)>>,
    /// The pieces that open each standard namespace, or define each standard class.
    pub scopes: FxHashMap<String, Vec<Piece>>,
    /// The pieces that need one of those, though the tree has no reference to its declaration.
    pub needed: FxHashSet<(Piece, String)>,
    /// The preamble has more than the standard library, and so has instantiated templates that a unit can add to.
    pub has_others: bool,
    /// It has a class outside any namespace, which the standard headers don't declare.
    pub has_global_class: bool,
    /// The functions of the source that clang reports as unused only in a main file.
    pub inline_statics: FxHashSet<String>,
}

fn is_instantiation(cursor: Cursor<'_>) -> bool {
    let place = |it: Cursor<'_>| it.location().map(|at| (at.file, at.offset));
    let mut patterns = std::iter::successors(cursor.template(), |it| it.template());
    !is_template(cursor)
        && patterns.any(|it| [Some(it), it.definition()].into_iter().flatten().any(|it| place(it) == place(cursor)))
}

fn outermost_namespace(declaration: Cursor<'_>) -> String {
    let namespaces = declaration.scopes().filter(|scope| scope.kind() == CXCursor_Namespace).map(Cursor::name);
    namespaces.filter(|name| !name.is_empty()).last().unwrap_or_default()
}

impl Names {
    /// Of the `top` declarations of a preamble. With `has_prefix` it has other system headers that count as standard.
    pub fn of_preamble(top: &[Cursor<'_>], includes: &Includes, has_prefix: bool) -> Self {
        let mut names = Names::of(top, includes, includes.files.len());
        names.has_others = has_prefix || includes.files.iter().any(|file| !file.is_standard);
        names.has_global_class |= has_prefix;
        let is_standard =
            |it: &&Cursor<'_>| includes.piece_at(it.location()).is_some_and(|it| includes.is_standard(it));
        top.iter().filter(is_standard).for_each(|&cursor| names.add_standard(cursor, includes, true));
        names
    }

    /// The first `hoisted` files are the preamble's.
    pub fn of(top: &[Cursor<'_>], includes: &Includes, hoisted: usize) -> Self {
        let mut walk = Walk { names: Names::default(), includes, hoisted, seen: FxHashSet::default(), pointee: None };
        for &cursor in top {
            let Some(piece) = walk.own_piece(cursor) else { continue };
            let is_instantiated = is_instantiation(cursor);
            if !is_instantiated {
                walk.declare(cursor, piece);
            }
            walk.refer(cursor, is_instantiated);
            cursor.visit(&mut |part| walk.refer(part, is_instantiated));
        }
        walk.names
    }

    fn add_standard(&mut self, cursor: Cursor<'_>, includes: &Includes, is_global: bool) {
        if cursor.is_definition()
            && (cursor.is_class() || matches!(cursor.kind(), CXCursor_Namespace | CXCursor_ClassTemplate))
        {
            self.scopes.entry(cursor.name()).or_default().extend(includes.piece_at(cursor.location()));
        }
        let mut classes = Vec::new();
        let (word, declaration) = match cursor.kind() {
            CXCursor_LinkageSpec | CXCursor_Namespace => {
                let is_namespace = cursor.kind() == CXCursor_Namespace;
                self.standard_namespaces.extend((is_global && is_namespace).then(|| cursor.name()));
                let children = cursor.children().into_iter();
                return children.for_each(|child| self.add_standard(child, includes, is_global && !is_namespace));
            }
            CXCursor_UsingDeclaration if is_global => {
                self.usings.entry(cursor.name()).or_default().extend(includes.piece_at(cursor.location()));
                (cursor.name() + "(", cursor)
            }
            CXCursor_FunctionDecl if cursor.template().is_none() => {
                let named = cursor.ty().parameters().into_iter().filter_map(|ty| ty.remove_cvref().declaration());
                classes.extend(named.filter_map(|it| includes.piece_at(it.definition()?.location())));
                (cursor.name() + "(", cursor.canonical())
            }
            CXCursor_FunctionTemplate => {
                let parameters = cursor.children().into_iter().filter(|it| it.kind() == CXCursor_ParmDecl);
                let names = parameters.flat_map(Cursor::children).filter(|it| it.kind() == CXCursor_TemplateRef);
                classes.extend(names.filter_map(|it| includes.piece_at(it.referenced()?.definition()?.location())));
                (cursor.name() + "(", cursor.canonical())
            }
            CXCursor_ClassTemplate if cursor.is_definition() && cursor.canonical() != cursor => (cursor.name(), cursor),
            CXCursor_TypedefDecl if !is_global => match cursor.ty().declaration().and_then(Cursor::template) {
                Some(template) => (cursor.name(), template.definition().unwrap_or(template)),
                None => return,
            },
            _ => return,
        };
        self.standard.entry(word).or_default().extend(includes.piece_at(declaration.location()).zip(Some(classes)));
    }
}

struct Walk<'w, 'u> {
    names: Names,
    includes: &'w Includes,
    hoisted: usize,
    seen: FxHashSet<(Piece, Cursor<'u>, bool, bool)>,
    /// The class that the last declaration is a pointer or a reference to.
    pointee: Option<Type<'u>>,
}

impl<'u> Walk<'_, 'u> {
    fn own_piece(&self, cursor: Cursor<'u>) -> Option<Piece> {
        self.includes.piece_at(cursor.location()).filter(|&piece| !self.includes.is_standard(piece))
    }

    fn is_hoisted(&self, declaration: Cursor<'u>) -> bool {
        self.includes.piece_at(declaration.canonical().location()).is_none_or(|piece| piece.file < self.hoisted)
    }

    fn declare(&mut self, cursor: Cursor<'u>, piece: Piece) {
        let (kind, name) = (cursor.kind(), cursor.name());
        let ends = self.includes.piece_at(cursor.start()).zip(self.includes.piece_at(cursor.end()));
        let ends = ends.filter(|(first, last)| first != last);
        self.names.enclosures.extend(ends.map(|(first, last)| (first, last, kind == CXCursor_LinkageSpec)));
        if matches!(kind, CXCursor_Namespace | CXCursor_LinkageSpec) {
            self.names.namespaces.extend((kind == CXCursor_Namespace).then_some(name));
            for child in cursor.children() {
                self.own_piece(child).into_iter().for_each(|piece| self.declare(child, piece));
            }
            return;
        }
        let is_callable = |it: &Cursor<'_>| matches!(it.kind(), CXCursor_FunctionDecl | CXCursor_FunctionTemplate);
        let brings_function = || cursor.referenced().is_none_or(|it| it.overloads().iter().any(is_callable));
        let is_using = kind == CXCursor_UsingDirective || (kind == CXCursor_UsingDeclaration && brings_function());
        let is_member = cursor.parent().is_some_and(|scope| scope.is_class() || is_template(scope));
        // The compiler refuses an explicit specialisation that comes too late.
        let is_explicit = !is_template(cursor) && cursor.template().is_some();
        let is_function = is_callable(&cursor);
        let namespace = outermost_namespace(cursor);
        let is_class = cursor.is_class() || matches!(kind, CXCursor_ClassTemplate | CXCursor_EnumDecl);
        self.names.has_global_class |= is_class && namespace.is_empty();
        if is_function && piece.file == self.hoisted && cursor.has_internal_linkage() && cursor.is_inline() {
            self.names.inline_statics.insert(name.clone());
        }
        let is_first = cursor.canonical() == cursor;
        let completes = is_class && !is_first && cursor.is_definition() && self.is_hoisted(cursor);
        if is_member || is_explicit || !(is_first || completes) {
            return;
        }
        if kind == CXCursor_UsingDeclaration {
            self.names.usings.entry(name.clone()).or_default().push(piece);
        }
        // A literal's suffix can't mean anything else.
        let is_unspelled =
            kind == CXCursor_UsingDirective || name.starts_with('<') || (cursor.is_operator() && !name.contains('"'));
        // The specialisations of a variable template are of no kind that libclang names.
        let is_overload = is_using
            || kind == CXCursor_UnexposedDecl
            || kind == CXCursor_ClassTemplatePartialSpecialization
            || (is_function && !self.needs_own_class(cursor));
        for member in
            if matches!(kind, CXCursor_EnumDecl | CXCursor_UnionDecl) { cursor.children() } else { Vec::new() }
        {
            let (name, namespace) = (Some(member.name()), namespace.clone());
            self.names.declared.push(Declared { piece, name, namespace, is_overload, completes: false });
        }
        self.names.declared.push(Declared {
            piece,
            name: (!is_unspelled).then_some(name),
            namespace,
            is_overload,
            completes,
        });
    }

    /// Whether a call of `function` needs an object of a class beside it, which the preamble doesn't know and nothing
    /// converts to. A template in the preamble then finds the function through that argument, wherever it is declared.
    fn needs_own_class(&self, function: Cursor<'u>) -> bool {
        let converts = |member: &Cursor<'u>| {
            matches!(member.kind(), CXCursor_FunctionTemplate | CXCursor_UsingDeclaration)
                || (member.is_converting_constructor() && member.argument_count() > 0 && !member.is_copy_or_move())
        };
        let scope = |it: Cursor<'u>| it.scopes().find(|scope| !scope.is_class()).map(Cursor::canonical);
        let classes =
            function.ty().parameters().into_iter().filter_map(|ty| ty.remove_cvref().declaration()?.definition());
        classes.take(if function.is_operator() { 2 } else { 1 }).any(|class| {
            !self.is_hoisted(class)
                && class.template().is_none()
                && scope(class) == scope(function)
                && !class.children().iter().any(converts)
        })
    }

    fn refer(&mut self, cursor: Cursor<'u>, is_instantiated: bool) {
        let class = || cursor.ty().declaration().filter(|_| cursor.ty().is_class()).and_then(Cursor::definition);
        if cursor.is_declaration() {
            let ty = if cursor.is_function() { cursor.ty().result() } else { cursor.ty() };
            self.pointee = ty.referent().or(ty.pointee()).map(Type::remove_cvref);
        }
        let scope = match cursor.kind() {
            CXCursor_NamespaceRef => Some(cursor.name()),
            CXCursor_CXXTypeidExpr => Some("type_info".into()),
            CXCursor_InitListExpr => Some("initializer_list".into()),
            // `<new>` declares it, and placement too.
            CXCursor_CXXNewExpr => Some("bad_alloc".into()),
            _ => None,
        };
        self.names.needed.extend(scope.and_then(|scope| Some((self.includes.piece_at(cursor.location())?, scope))));
        // A trait can tell whether a class is complete.
        let is_pointee = cursor.kind() == CXCursor_TypeRef && self.pointee.take() == Some(cursor.ty());
        if matches!(cursor.kind(), CXCursor_TypeRef | CXCursor_TemplateRef) && !is_pointee {
            let named = if cursor.kind() == CXCursor_TypeRef { cursor.ty().declaration() } else { cursor.referenced() };
            let class = named.and_then(|it| it.definition().or_else(|| it.template()?.definition()));
            class.into_iter().for_each(|class| self.refer_to(cursor, class, true, true));
        }
        let (target, class) = match cursor.kind() {
            CXCursor_DeclRefExpr => (cursor.referenced(), class()),
            CXCursor_MemberRefExpr | CXCursor_CallExpr | CXCursor_TypeRef | CXCursor_TemplateRef => {
                (cursor.referenced(), None)
            }
            CXCursor_FunctionDecl => (Some(cursor.canonical()).filter(|&first| first != cursor), None),
            CXCursor_VarDecl => (Some(cursor.canonical()).filter(|&first| first != cursor), class()),
            CXCursor_FieldDecl | CXCursor_CXXBaseSpecifier => (None, class()),
            CXCursor_OverloadedDeclRef => return self.refer_to_any(cursor),
            _ => return,
        };
        target.into_iter().for_each(|target| self.refer_to(cursor, target, false, is_instantiated));
        class.into_iter().for_each(|class| self.refer_to(cursor, class, true, is_instantiated));
    }

    /// A name that a template hasn't resolved, or that a using-declaration brings, has to be declared somehow.
    fn refer_to_any(&mut self, cursor: Cursor<'u>) {
        let pieces = cursor.overloads().into_iter().map(|it| self.includes.piece_at(it.canonical().location()));
        let declared = pieces.collect::<Option<Vec<_>>>().filter(|pieces| !pieces.is_empty() && !cursor.is_operator());
        if let Some((from, declared)) = self.own_piece(cursor).zip(declared) {
            self.names.references.insert(Reference { from, declared, name: cursor.name(), kind: Lookup::Here });
        }
    }

    /// With `is_whole`, `target` is a class that has to be complete.
    fn refer_to(&mut self, cursor: Cursor<'u>, target: Cursor<'u>, is_whole: bool, is_instantiated: bool) {
        if !target.is_declaration() || !self.is_hoisted(target) {
            return;
        }
        let kind = cursor.kind();
        let Some(from) = self.own_piece(cursor) else { return };
        let is_function = target.kind() == CXCursor_FunctionDecl;
        let is_bare = is_function && kind == CXCursor_DeclRefExpr && cursor.children().is_empty();
        if !self.seen.insert((from, target, is_whole || is_bare, is_instantiated)) {
            return;
        }
        let first =
            if is_whole { target } else { target.template().filter(|_| is_function).unwrap_or(target).canonical() };
        let [Some(own), Some(first)] = [target, first].map(|it| self.includes.piece_at(it.location())) else { return };
        let is_member = target.parent().is_some_and(|scope| scope.is_class());
        let kind = match kind {
            _ if is_instantiated && (is_member || is_whole || target.is_operator()) => Lookup::AtTheEnd,
            _ if is_bare && target.is_standard() => Lookup::Bare,
            _ if is_function => Lookup::Function,
            CXCursor_TypeRef if self.includes.is_standard(own) => Lookup::Type,
            _ => Lookup::Here,
        };
        self.names.references.insert(Reference { from, declared: vec![own, first], name: target.name(), kind });
    }
}
