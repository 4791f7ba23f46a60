//! Whether hoisting changes what a name means.
//!
//! Code that gains declarations is unchanged if all that it refers to was there in the build too, since a candidate
//! that loses changes nothing. Code that loses declarations is unchanged if it spells none of them.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::order::{Includes, Order, Orders, Piece};
use super::words::AllWords;
use crate::tree::{Cursor, is_template};

/// One piece's reference to a declaration in the preamble.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Reference {
    from: Piece,
    /// The pieces that are known to declare it.
    declared: [Piece; 2],
    name: String,
    kind: Lookup,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Lookup {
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
struct Declared {
    piece: Piece,
    /// `None` for an operator or a using-directive, which need not be spelled.
    name: Option<String>,
    /// The outermost namespace, or nothing.
    namespace: String,
    /// It can stand beside others of its name, or choose among them.
    is_overload: bool,
}

/// What the declarations of some files offer and use.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Names {
    references: FxHashSet<Reference>,
    declared: Vec<Declared>,
    /// The pieces with a using-declaration of each name, in a namespace.
    usings: FxHashMap<String, Vec<Piece>>,
    /// The first and last piece of each declaration that has an `#include` within it.
    enclosures: Vec<(Piece, Piece)>,
    /// The outermost namespaces that standard files open, and those that others do.
    standard_namespaces: FxHashSet<String>,
    namespaces: FxHashSet<String>,
    /// What the functions that were instantiated in a preamble refer to, and the outermost namespaces of their types.
    instantiated_with: FxHashSet<String>,
    associated: FxHashSet<String>,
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
    /// Of the `top` declarations of a preamble. `has_others` says that it has more than the standard library.
    pub fn of_preamble(top: &[Cursor<'_>], includes: &Includes, has_others: bool) -> Self {
        let (mut names, mut referred) = (Names::of(top, includes, includes.files.len()), FxHashSet::default());
        for &cursor in top {
            let Some(piece) = includes.piece_at(cursor.location()) else { continue };
            if has_others && is_instantiation(cursor) {
                cursor.visit(&mut |part| {
                    referred.extend(part.referenced());
                    referred.extend(part.is_expression().then(|| part.ty().remove_cvref().declaration()).flatten());
                });
            } else if includes.is_standard(piece) {
                names.add_standard(cursor, piece);
            }
        }
        names.instantiated_with = referred.iter().map(|it| it.name()).collect();
        let classes = referred.into_iter().filter(|it| it.is_class() || it.kind() == CXCursor_EnumDecl);
        names.associated = classes.map(outermost_namespace).collect();
        names
    }

    /// The first `hoisted` files are the preamble's.
    pub fn of(top: &[Cursor<'_>], includes: &Includes, hoisted: usize) -> Self {
        let mut walk = Walk { names: Names::default(), includes, hoisted, seen: FxHashSet::default() };
        for &cursor in top {
            let Some(piece) = walk.own_piece(cursor) else { continue };
            let is_instantiated = is_instantiation(cursor);
            if !is_instantiated {
                let ends = includes.piece_at(cursor.start()).zip(includes.piece_at(cursor.end()));
                walk.names.enclosures.extend(ends.filter(|(first, last)| first != last));
                walk.declare(cursor, piece);
            }
            walk.refer(cursor, is_instantiated);
            cursor.visit(&mut |part| walk.refer(part, is_instantiated));
        }
        walk.names
    }

    fn add_standard(&mut self, cursor: Cursor<'_>, piece: Piece) {
        match cursor.kind() {
            CXCursor_Namespace => drop(self.standard_namespaces.insert(cursor.name())),
            CXCursor_UsingDeclaration => self.usings.entry(cursor.name()).or_default().push(piece),
            CXCursor_LinkageSpec => cursor.children().into_iter().for_each(|child| self.add_standard(child, piece)),
            _ => {}
        }
    }
}

struct Walk<'w, 'u> {
    names: Names,
    includes: &'w Includes,
    hoisted: usize,
    seen: FxHashSet<(Piece, Cursor<'u>, bool, bool)>,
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
        if is_member || is_explicit || cursor.canonical() != cursor || (is_function && self.needs_own_class(cursor)) {
            return;
        }
        if kind == CXCursor_UsingDeclaration {
            self.names.usings.entry(name.clone()).or_default().push(piece);
        }
        self.names.declared.push(Declared {
            piece,
            name: Some(name).filter(|_| kind != CXCursor_UsingDirective && !cursor.is_operator()),
            namespace: outermost_namespace(cursor),
            is_overload: is_function || is_using || kind == CXCursor_ClassTemplatePartialSpecialization,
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
        let kind = cursor.kind();
        let (target, is_whole) = match kind {
            CXCursor_DeclRefExpr | CXCursor_MemberRefExpr | CXCursor_CallExpr => (cursor.referenced(), false),
            CXCursor_TypeRef | CXCursor_TemplateRef => (cursor.referenced(), false),
            CXCursor_FunctionDecl => (Some(cursor.canonical()).filter(|&first| first != cursor), false),
            CXCursor_VarDecl if cursor.canonical() != cursor => (Some(cursor.canonical()), false),
            CXCursor_VarDecl | CXCursor_FieldDecl | CXCursor_CXXBaseSpecifier if cursor.ty().is_class() => {
                (cursor.ty().declaration().and_then(Cursor::definition), true)
            }
            _ => return,
        };
        let Some(target) = target.filter(|target| target.is_declaration() && self.is_hoisted(*target)) else { return };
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
            CXCursor_TypeRef | CXCursor_TemplateRef if self.includes.is_standard(own) => Lookup::Type,
            _ => Lookup::Here,
        };
        self.names.references.insert(Reference { from, declared: [own, first], name: target.name(), kind });
    }
}

/// The names of a preamble, and of the rest of one unit.
pub(super) struct AllNames<'n> {
    pub hoisted: &'n Names,
    pub own: &'n Names,
    pub words: &'n AllWords<'n>,
    pub includes: &'n Includes,
    pub orders: &'n Orders,
}

impl AllNames<'_> {
    /// A name that is used where the build wouldn't have seen its declaration.
    pub fn gained(&self) -> Option<&str> {
        let (orders, is_standard) = (self.orders, |piece: Piece| self.includes.is_standard(piece));
        let is_gained = |Reference { from, declared, name, kind }: &Reference| {
            let is_late = |user: Piece| declared.iter().all(|&piece| orders.gains(user, piece));
            let usings = || [self.hoisted, self.own].into_iter().filter_map(|names| names.usings.get(name)).flatten();
            let is_brought_late = || usings().any(|&using| !is_standard(using) && is_late(using));
            let is_seen = |piece: Piece| is_standard(piece) && orders.is_seen_by(*from, piece);
            match kind {
                Lookup::Here => is_late(*from),
                Lookup::AtTheEnd => declared.iter().all(|&piece| orders.built.time(piece) == Order::NEVER),
                Lookup::Type => is_late(*from) && !self.words.users(name).into_iter().any(is_seen),
                Lookup::Function => is_late(*from) || is_brought_late(),
                Lookup::Bare => {
                    let is_made_global = usings().any(|&using| orders.gains(*from, using));
                    is_late(*from) || is_brought_late() || (is_made_global && !usings().copied().any(is_seen))
                }
            }
        };
        self.hoisted.references.iter().chain(&self.own.references).find(|it| is_gained(it)).map(|it| &*it.name)
    }

    /// A name that hoisted text might have found in the build, and that is now declared too late for it.
    pub fn lost(&self) -> Option<&str> {
        let Names { standard_namespaces, namespaces, instantiated_with, associated, .. } = self.hoisted;
        let is_lost = |Declared { piece, name, namespace, is_overload }: &Declared| {
            // The standard headers find no global name but their own.
            let may_find = |user: Piece| match (self.includes.is_standard(user), namespace.is_empty()) {
                (true, _) => standard_namespaces.contains(namespace),
                (false, true) => *is_overload,
                (false, false) => namespaces.contains(namespace),
            };
            let loses = |&user: &Piece| self.orders.loses(user, *piece) && may_find(user);
            match name {
                Some(name) => self.words.users(name).iter().any(loses),
                None => self.orders.built.pieces.iter().any(loses),
            }
        };
        // The build instantiates those functions at the end of the unit, where they see all of it.
        let is_missed = |it: &&Declared| {
            it.is_overload
                && associated.contains(&it.namespace)
                && it.name.as_ref().is_none_or(|name| instantiated_with.contains(name))
        };
        let lost = self.hoisted.declared.iter().chain(&self.own.declared).find(|it| is_lost(it));
        lost.or(self.own.declared.iter().find(is_missed)).map(|it| it.name.as_deref().unwrap_or("an operator"))
    }

    /// Whether the build includes some hoisted text within a declaration, such as a namespace.
    pub fn encloses_hoisted(&self) -> bool {
        let Orders { built, .. } = self.orders;
        self.hoisted.enclosures.iter().chain(&self.own.enclosures).any(|&(first, last)| {
            let within = built.pieces.get(built.time(first)..built.time(last)).unwrap_or(&built.pieces);
            within.iter().any(|&piece| self.orders.loses(piece, first))
        })
    }
}
