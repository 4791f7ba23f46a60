//! A lowered function, and the way back from its sites to edits.

use std::collections::BTreeMap;

use sysm_calculus::flow::{Graph, Site, SiteId};
use sysm_calculus::{Edit, Source, Span};

use crate::clang::{Cursor, File};
use crate::linkage::Reliance;
use crate::reason::Reason;

/// A function before the facts of its whole translation unit are applied.
pub(crate) struct Draft<'u> {
    pub function: Cursor<'u>,
    pub file: File,
    pub graph: Graph,
    pub sites: Vec<DraftSite>,
    pub moves: Vec<WrittenMove>,
    pub trivial_copies: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct DraftSite {
    pub site: SiteId,
    pub reason: Option<Reason>,
    pub type_name: String,
    pub is_capture: bool,
    pub is_cheap: bool,
    pub is_in_macro: bool,
    /// The source is this reference parameter.
    pub parameter: Option<usize>,
    pub reliances: Vec<Reliance>,
    pub alias: Option<(Vec<Edit>, Vec<SiteId>)>,
}

/// A move that the text spells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrittenMove {
    pub name: Span,
    pub cast: Span,
    /// The name alone would compile, as a copy.
    pub can_be_copy: bool,
}

/// One function, lambda or instantiation. The instantiations of a template have the same span.
#[derive(Debug)]
#[non_exhaustive]
pub struct Body {
    /// Its flow graph. A copy that must stay whatever the analysis finds is pinned.
    pub graph: Graph,
    copies: BTreeMap<SiteId, (DraftSite, String)>,
    moves: Vec<WrittenMove>,
    trivial_copies: Vec<u32>,
}

impl Body {
    pub(crate) fn new(draft: Draft<'_>, source: &Source, unsafe_fixes: bool) -> Self {
        let Draft { mut graph, sites, moves, trivial_copies, .. } = draft;
        let mut copies = BTreeMap::new();
        for site in sites {
            if let Some(reason) = site.reason.filter(|reason| !(unsafe_fixes && reason.is_doubt())) {
                graph.pin(site.site, reason.text());
            }
            let capture = if site.is_capture {
                format!("{} = ", source.slice(graph.site(site.site).span))
            } else {
                String::new()
            };
            copies.insert(site.site, (site, capture));
        }
        Body { graph, copies, moves, trivial_copies }
    }

    /// The type that a copy site copies.
    pub fn type_at(&self, site: SiteId) -> &str {
        self.copies.get(&site).map_or("", |(copy, _)| &copy.type_name)
    }

    /// Why a move at `site` isn't proved, where it is offered as an unsafe fix.
    pub fn doubt_at(&self, site: SiteId) -> Option<&'static str> {
        self.copies.get(&site).and_then(|(copy, _)| copy.reason).map(Reason::text)
    }

    /// Whether the type at `site` costs no more to copy than to move.
    pub fn is_cheap_at(&self, site: SiteId) -> bool {
        self.copies.get(&site).is_some_and(|(copy, _)| copy.is_cheap)
    }

    /// Whether `site` is in a macro, so that its span may not be a name.
    pub fn is_in_macro_at(&self, site: SiteId) -> bool {
        self.copies.get(&site).is_some_and(|(copy, _)| copy.is_in_macro)
    }

    /// For a site that stands for declaring a variable `const&`: the insertions that do so, and the
    /// sites whose moves it is instead of. The declaration is safe exactly when a move at `site` is.
    pub fn alias_at(&self, site: SiteId) -> Option<(&[Edit], &[SiteId])> {
        self.copies.get(&site)?.0.alias.as_ref().map(|(edits, rivals)| (&edits[..], &rivals[..]))
    }

    /// What a move at `site` needs of functions in other translation units.
    pub fn reliances_at(&self, site: SiteId) -> &[Reliance] {
        self.copies.get(&site).map_or(&[], |(copy, _)| &copy.reliances)
    }

    /// The two insertions that turn the copy at `site` into a move.
    pub fn move_at(&self, site: SiteId) -> [Edit; 2] {
        let (span, capture) = (self.graph.site(site).span, self.copies.get(&site).map_or("", |(_, capture)| capture));
        [Edit::new(Span::at(span.start), format!("{capture}std::move(")), Edit::new(Span::at(span.end), ")")]
    }

    /// The two deletions that turn the move at `site` back into a copy, where that would compile.
    pub fn copy_at(&self, site: &Site) -> Option<[Edit; 2]> {
        let WrittenMove { name, cast, .. } =
            self.moves.iter().find(|each| each.name == site.span && each.can_be_copy)?;
        cast.covers(*name)
            .then(|| [Edit::new(Span::new(cast.start, name.start), ""), Edit::new(Span::new(name.end, cast.end), "")])
    }

    /// Whether the variable at `offset` is copied bit by bit here, so that `std::move` would change nothing.
    pub fn is_trivial_copy(&self, offset: u32) -> bool {
        self.trivial_copies.contains(&offset)
    }
}
