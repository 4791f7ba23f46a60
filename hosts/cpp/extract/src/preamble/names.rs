//! Whether hoisting changes what a name means.
//!
//! Code that gains standard declarations is unchanged if all that it refers to was there in the build too, since a
//! candidate that loses changes nothing. An operand that is never evaluated shows no references, so its words decide.
//! Any other header may pass only code that it has nothing in common with.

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
    declared: Vec<Piece>,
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
    /// It defines a class that the preamble only declares.
    completes: bool,
}

/// What the declarations of some files offer and use.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Names {
    references: FxHashSet<Reference>,
    declared: Vec<Declared>,
    /// The pieces with a using-declaration of each name, in a namespace.
    usings: FxHashMap<String, Vec<Piece>>,
    /// The first and last piece of each declaration that has an `#include` within it, and whether it is an `extern "C"`.
    enclosures: Vec<(Piece, Piece, bool)>,
    /// The outermost namespaces that standard files open, and those that others do.
    standard_namespaces: FxHashSet<String>,
    namespaces: FxHashSet<String>,
    /// The standard declarations of each word, as [`super::words::Words::probed`] has it, each with whether it fits
    /// all arguments or none. A template in a header that a unit lacks is for that header's types.
    standard: FxHashMap<String, Vec<(Piece, bool)>>,
    /// The preamble has more than the standard library, and so has instantiated templates that a unit can add to.
    has_others: bool,
    /// It has a class outside any namespace, which the standard headers don't declare.
    has_global_class: bool,
    /// The functions of the source that clang reports as unused only in a main file.
    inline_statics: FxHashSet<String>,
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
        let mut walk = Walk { names: Names::default(), includes, hoisted, seen: FxHashSet::default() };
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
        let (word, declaration, is_plain) = match cursor.kind() {
            CXCursor_LinkageSpec | CXCursor_Namespace => {
                let is_namespace = cursor.kind() == CXCursor_Namespace;
                self.standard_namespaces.extend((is_global && is_namespace).then(|| cursor.name()));
                let children = cursor.children().into_iter();
                return children.for_each(|child| self.add_standard(child, includes, is_global && !is_namespace));
            }
            CXCursor_UsingDeclaration if is_global => {
                self.usings.entry(cursor.name()).or_default().extend(includes.piece_at(cursor.location()));
                (cursor.name() + "(", cursor, true)
            }
            CXCursor_FunctionDecl if cursor.template().is_none() => (cursor.name() + "(", cursor.canonical(), true),
            CXCursor_FunctionTemplate => (cursor.name() + "(", cursor, false),
            CXCursor_ClassTemplate if cursor.is_definition() && cursor.canonical() != cursor => {
                (cursor.name(), cursor, true)
            }
            CXCursor_TypedefDecl if !is_global => match cursor.ty().declaration().and_then(Cursor::template) {
                Some(template) => (cursor.name(), template.definition().unwrap_or(template), true),
                None => return,
            },
            _ => return,
        };
        self.standard.entry(word).or_default().extend(includes.piece_at(declaration.location()).zip(Some(is_plain)));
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
        let is_unspelled = kind == CXCursor_UsingDirective || (cursor.is_operator() && !name.contains('"'));
        let is_overload = is_using
            || kind == CXCursor_ClassTemplatePartialSpecialization
            || (is_function && !self.needs_own_class(cursor));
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

    /// A standard name that an unevaluated operand tries, and that the build has less of there.
    pub fn probed(&self) -> Option<&str> {
        let is_changed = |word: &str, user: Piece| {
            let declared = self.hoisted.standard.get(word).map_or(&[][..], Vec::as_slice);
            let is_gained = |&(piece, _): &(Piece, bool)| self.orders.gains(user, piece);
            declared.iter().any(|it| it.1 && is_gained(it)) || (!declared.is_empty() && declared.iter().all(is_gained))
        };
        let mut probed = self.words.hoisted.probed.iter().chain(&self.words.own.probed);
        probed
            .find(|(word, users)| users.iter().any(|&user| is_changed(word, user)))
            .map(|(word, _)| word.trim_end_matches('('))
    }

    /// A declaration that has changed sides with some text that might find it.
    pub fn passed(&self) -> Option<&str> {
        let (Names { standard_namespaces, namespaces, .. }, orders) = (self.hoisted, self.orders);
        let is_standard = |piece: Piece| self.includes.is_standard(piece);
        let users =
            |name: Option<&str>| name.map_or_else(|| orders.built.pieces.clone(), |name| self.words.users(name));
        let is_lost = |Declared { piece, name, namespace, is_overload, .. }: &Declared| {
            // The standard headers find no global name but their own.
            let may_find = |user: Piece| match (is_standard(user), namespace.is_empty()) {
                (true, _) => standard_namespaces.contains(namespace),
                (false, true) => *is_overload,
                (false, false) => namespaces.contains(namespace),
            };
            users(name.as_deref()).into_iter().any(|user| orders.loses(user, *piece) && may_find(user))
        };
        let is_gained = |Declared { piece, name, namespace, .. }: &Declared| {
            let is_in_reach = namespace.is_empty()
                || self.own.namespaces.contains(namespace)
                || standard_namespaces.contains(namespace);
            let gains = |&user: &Piece| orders.gains(user, *piece) && self.words.own.with_code.contains(&user);
            is_in_reach && users(name.as_deref()).iter().any(gains)
        };
        // The build instantiates the preamble's templates at the end of the unit, where they see all of it.
        let is_missed = |Declared { name, namespace, is_overload, completes, .. }: &Declared| {
            let is_associated = match &**namespace {
                "" => self.hoisted.has_global_class,
                _ => namespaces.contains(namespace) || standard_namespaces.contains(namespace),
            };
            let is_tried = || name.as_ref().is_none_or(|name| self.words.hoisted.has(name));
            self.hoisted.has_others && (*completes || (*is_overload && is_associated && is_tried()))
        };
        let hoisted = self.hoisted.declared.iter().find(|it| is_lost(it) || is_gained(it));
        let passed = hoisted.or_else(|| self.own.declared.iter().find(|it| is_lost(it) || is_missed(it)));
        passed.map(|it| it.name.as_deref().unwrap_or("an operator or a using-directive"))
    }

    /// A function that an edit may leave unused, since it has an overload, with a warning only in a main file.
    pub fn unreported(&self) -> Option<&str> {
        let is_overloaded =
            |name: &&String| self.own.declared.iter().filter(|it| it.name.as_ref() == Some(name)).count() > 1;
        self.own.inline_statics.iter().find(is_overloaded).map(String::as_str)
    }

    /// The start of a declaration, such as a namespace, within which the build includes some hoisted text.
    pub fn enclosure(&self) -> Option<Piece> {
        let Orders { built, .. } = self.orders;
        let found = self.hoisted.enclosures.iter().chain(&self.own.enclosures).find(|&&(first, last, is_linkage)| {
            let within = built.pieces.get(built.time(first)..built.time(last)).unwrap_or(&built.pieces);
            // The standard headers say their own linkage.
            within
                .iter()
                .any(|&piece| self.orders.loses(piece, first) && !(is_linkage && self.includes.is_standard(piece)))
        });
        found.map(|&(first, ..)| first)
    }
}
