//! Whether hoisting changes what a name means.
//!
//! Code that gains standard declarations is unchanged if all that it refers to was there in the build too, since a
//! candidate that loses changes nothing. An operand that is never evaluated shows no references, so its words decide.
//! Any other header may pass only code that it has nothing in common with.

use super::names::{Declared, Lookup, Names, Reference};
use super::order::{Includes, Order, Orders, Piece};
use super::words::AllWords;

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

    /// A standard name that some code needs or tries without referring to it, and that the build has less of there.
    pub fn probed(&self) -> Option<&str> {
        let is_changed = |word: &str, user: Piece| {
            let declared = self.hoisted.standard.get(word).map_or(&[][..], Vec::as_slice);
            let may_fit = |classes: &[Piece]| classes.iter().all(|class| self.orders.built.has(class.file));
            declared.iter().any(|(piece, classes)| self.orders.gains(user, *piece) && may_fit(classes))
        };
        let is_missing = |(user, scope): &&(Piece, String)| {
            self.hoisted.scopes.get(scope).is_some_and(|pieces| pieces.iter().all(|&it| self.orders.gains(*user, it)))
        };
        if let Some((_, scope)) = self.own.needed.iter().find(is_missing) {
            return Some(scope);
        }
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
