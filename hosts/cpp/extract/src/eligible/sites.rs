//! The sites of one function, and what their types have against any edit.

use std::ops::Deref;

use clang_sys::CXCursor_MemberRefExpr;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Reason, Span};
use sysm_facts::{Builder, Object, Pointer, Site, SiteId, Symbol};
use sysm_models::Kind;

use crate::body::{BodyText, SiteText};
use crate::eligible::{Constants, Eligibility, Rooms};
use crate::tree::{Body, Constructors, Cursor, Node, Type, usual_name};

/// The trait of a unit that type-erases an object with a hand-written copy, move or destructor.
pub(crate) fn erases_hand_written_type() -> Symbol {
    Symbol::named("erases a loud type")
}

/// The trait of a unit that puts in a `holder` a function object that a call may change.
pub(crate) fn erases_state(holder: Symbol) -> Symbol {
    Symbol::named(("erases state", holder))
}

/// A const reference parameter that may be moved from where it is last named.
#[derive(Clone, Copy)]
pub(crate) struct Storable {
    pub slot: usize,
    pub last: Span,
    /// A hidden reference to its argument, and the address of that.
    pub unchanged: SiteId,
    pub at: Pointer,
}

/// Is told of each copy and each variable as a function is described, and says what C++ has against editing it.
pub(crate) struct Sites<'c, 'u> {
    pub(super) body: &'c Body<'c, 'u>,
    pub(super) eligibility: &'u Eligibility<'u>,
    /// The code that is being described may have sites.
    pub are_wanted: bool,
    pub report: BodyText,
    /// The variable that each site copies from or declares.
    pub subjects: Vec<(SiteId, Object)>,
    pub constants: Constants,
    pub rooms: Rooms<'u>,
    /// For each reference that has been told to overlook them, the traits by which a call may change its function objects.
    pub(super) stateful: FxHashMap<SiteId, Vec<Symbol>>,
    pub storable: FxHashMap<Cursor<'u>, Storable>,
    /// The types of the parameters that are objects or references.
    pub parameters: FxHashMap<Object, Type<'u>>,
    /// The containers whose elements a loop may move from.
    pub(super) iterated: FxHashSet<Object>,
    /// For each such loop's element, the hidden site of its container, which a move from the element needs.
    pub(super) container_sites: FxHashMap<Object, SiteId>,
}

impl<'c, 'u> Deref for Sites<'c, 'u> {
    type Target = Body<'c, 'u>;

    fn deref(&self) -> &Self::Target {
        self.body
    }
}

impl<'c, 'u> Sites<'c, 'u> {
    pub fn new(eligibility: &'u Eligibility<'u>, body: &'c Body<'c, 'u>) -> Self {
        let are_wanted = body.file.is_some_and(|file| body.tree.wanted.contains(&file)) && !breaks_seal(body);
        let (report, subjects, constants, rooms, storable, parameters, iterated, container_sites) = Default::default();
        Sites {
            body,
            eligibility,
            are_wanted,
            report,
            subjects,
            constants,
            rooms,
            storable,
            stateful: FxHashMap::default(),
            parameters,
            iterated,
            container_sites,
        }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = SiteId> + use<> {
        (0..self.report.sites.len() as u32).map(SiteId)
    }

    pub(super) fn subject_of(&self, site: SiteId) -> Option<Object> {
        self.subjects.iter().find(|(own, _)| *own == site).map(|&(_, subject)| subject)
    }

    pub(super) fn add(&mut self, facts: &mut Builder, site: Site, text: SiteText, subject: Option<Object>) -> SiteId {
        let site = facts.site(site);
        self.report.sites.push(text);
        self.subjects.extend(subject.map(|subject| (site, subject)));
        site
    }

    /// The edit at `site` only adds or removes calls of these constructors of `ty`, and of its destructor.
    pub fn note_only_constructs(&self, site: &mut Site, ty: Type<'u>, which: Constructors) {
        if self.types.traits(ty).is_custom() && self.tree.constructs_memberwise(ty, which) {
            site.obstacles.retain(|&reason| reason != Reason::HandWritten);
        }
    }

    /// A site with the obstacles that `ty` puts to any edit.
    pub(super) fn typed_site(&self, span: Span, ty: Type<'u>, type_name: &str) -> Site {
        let (types, traits, mut site) = (self.types, self.types.traits(ty), Site::new(span, type_name));
        let named = |reason| move |ty: Type<'u>| (reason, usual_name(ty.name()));
        // What is unknown may have a share in something, too.
        if traits.is_unknown {
            site.obstacles = vec![Reason::UnknownType, Reason::HandWritten, Reason::Release];
        }
        let is_reordered = types.is_reordered_by_copy(ty);
        hold_back(&mut site, [(traits.is_custom(), Reason::HandWritten), (is_reordered, Reason::HashOrder)]);
        site.culprits.extend(traits.hand_written.iter().copied().map(named(Reason::HandWritten)));
        let shares = traits.direct_parts.iter().map(|&part| (part, types.shape(part)));
        let shares = shares.filter(|(_, shape)| shape.is_any(&[Kind::Shared, Kind::Erased]));
        let owned = shares.map(|(part, shape)| shape.parts.first().map_or(part, |payload| payload.remove_cvref()));
        site.culprits.extend(owned.map(named(Reason::Release)));
        // What is erased may be of any type.
        if traits.is_erased {
            site.hold_back_if([erases_hand_written_type()], Reason::HandWritten);
            site.culprits.push(named(Reason::HandWritten)(ty.remove_cvref()));
        }
        site
    }
}

/// Whether the function uses fields that a model leaves out, as those of a library that the project has copied do.
fn breaks_seal<'u>(body: &Body<'_, 'u>) -> bool {
    let is_sealed = |member: Cursor<'u>| member.class().is_some_and(|class| body.types.shape(class.ty()).is_sealed());
    let is_field = |node: &Node<'u>| {
        node.kind() == CXCursor_MemberRefExpr && node.referenced().is_some_and(|it| !it.is_function() && is_sealed(it))
    };
    is_sealed(body.subject.cursor) || (body.tree.is_sealed(body.subject.cursor) && body.subject.any(&is_field))
}

/// Adds each obstacle that applies.
pub(super) fn hold_back(site: &mut Site, obstacles: impl IntoIterator<Item = (bool, Reason)>) {
    obstacles.into_iter().filter(|&(applies, _)| applies).for_each(|(_, reason)| site.hold_back(reason));
}
