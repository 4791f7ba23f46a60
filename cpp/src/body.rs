//! What the text of a function adds to its facts: the way back from its sites to edits.

use serde::{Deserialize, Serialize};
use sysm_calculus::flow::{Graph, Site, SiteId};
use sysm_calculus::{Edit, Source, Span};
use sysm_facts::{Function, Reason, Symbol};
use sysm_loans::Flow;

use crate::Reliance;

/// The text behind one function's facts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[doc(hidden)]
pub struct BodyText {
    pub span: Span,
    /// One for each of its sites.
    pub sites: Vec<SiteText>,
    pub moves: Vec<WrittenMove>,
    /// The offsets of variables that are copied bit by bit, where `std::move` would change nothing.
    pub trivial_copies: Vec<u32>,
    pub no_references: Vec<NoReference>,
    /// Which overloads it calls, if it has or had a variable that might be a reference.
    pub overloads: Option<Symbol>,
}

/// The text behind one site.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[doc(hidden)]
pub struct SiteText {
    pub is_capture: bool,
    pub is_cheap: bool,
    pub is_in_macro: bool,
    pub reference: Option<Reference>,
}

/// How to declare a variable `const&`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Reference {
    pub edits: Vec<Edit>,
    /// It is a parameter of a function that another file could declare.
    pub needs_whole_program: bool,
    /// The expression that it is a copy of.
    pub source: Option<Span>,
}

/// A variable that is a copy, and that C++ itself keeps from being `const&`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct NoReference {
    pub name: Span,
    pub type_name: String,
    pub reason: Reason,
    /// The expression that it is a copy of.
    pub source: Option<Span>,
}

/// A move that the text spells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct WrittenMove {
    pub name: Span,
    pub cast: Span,
    /// The name alone would compile, as a copy.
    pub can_be_copy: bool,
}

impl SiteText {
    /// The two insertions that turn the copy of the name at `span` into a move.
    pub fn move_edits(&self, source: &Source, span: Span) -> [Edit; 2] {
        let capture = if self.is_capture { format!("{} = ", source.slice(span)) } else { String::new() };
        [Edit::new(Span::at(span.start), format!("{capture}std::move(")), Edit::new(Span::at(span.end), ")")]
    }
}

impl BodyText {
    /// The two deletions that turn the move at `site` back into a copy, where that would compile.
    pub fn copy_edits(&self, site: &Site) -> Option<[Edit; 2]> {
        let WrittenMove { name, cast, .. } =
            self.moves.iter().find(|each| each.name == site.span && each.can_be_copy)?;
        cast.covers(*name)
            .then(|| [Edit::new(Span::new(cast.start, name.start), ""), Edit::new(Span::new(name.end, cast.end), "")])
    }
}

#[derive(Debug)]
struct Copy {
    site: SiteId,
    type_name: String,
    obstacle: Option<Reason>,
    text: SiteText,
    move_edits: [Edit; 2],
}

/// One function, lambda or instantiation. The instantiations of a template have the same span.
#[derive(Debug)]
#[non_exhaustive]
pub struct Body {
    /// Its flow graph. A copy that must stay whatever the analysis finds is pinned.
    pub graph: Graph,
    /// In the order of their sites.
    copies: Vec<Copy>,
    text: BodyText,
}

impl Body {
    pub(crate) fn new(function: &Function, flow: Flow, text: BodyText, source: &Source) -> Self {
        let copy = |(index, site): (usize, &sysm_facts::Site)| {
            Some(Copy {
                site: flow.sites[index]?,
                type_name: site.type_name.clone(),
                obstacle: flow.obstacles[index].as_ref().map(|obstacle| obstacle.reason),
                text: text.sites[index].clone(),
                move_edits: text.sites[index].move_edits(source, site.span),
            })
        };
        let mut copies: Vec<Copy> = function.sites.iter().enumerate().filter_map(copy).collect();
        copies.sort_by_key(|copy| copy.site);
        Body { graph: flow.graph, copies, text }
    }

    fn copy(&self, site: SiteId) -> Option<&Copy> {
        self.copies.binary_search_by_key(&site, |copy| copy.site).ok().map(|found| &self.copies[found])
    }

    /// The type that a copy site copies.
    pub fn type_at(&self, site: SiteId) -> &str {
        self.copy(site).map_or("", |copy| &copy.type_name)
    }

    /// Why a move at `site` isn't proved, where it is offered as an unsafe fix.
    pub fn doubt_at(&self, site: SiteId) -> Option<&'static str> {
        self.copy(site)?.obstacle.map(Reason::text)
    }

    /// Whether the type at `site` costs no more to copy than to move.
    pub fn is_cheap_at(&self, site: SiteId) -> bool {
        self.copy(site).is_some_and(|copy| copy.text.is_cheap)
    }

    /// Whether `site` is in a macro, so that its span may not be a name.
    pub fn is_in_macro_at(&self, site: SiteId) -> bool {
        self.copy(site).is_some_and(|copy| copy.text.is_in_macro)
    }

    /// For a site that stands for declaring a variable `const&`: the insertions that do so, and the
    /// sites whose moves it is instead of. The declaration is safe exactly when a move at `site` is.
    pub fn alias_at(&self, site: SiteId) -> Option<(&[Edit], &[SiteId])> {
        self.copy(site)?.text.reference.as_ref().map(|reference| (&reference.edits[..], &[][..]))
    }

    /// What a move at `site` needs of functions in other translation units. That is nothing, since
    /// [`crate::lower`] takes those to be unknown.
    pub fn reliances_at(&self, _site: SiteId) -> &[Reliance] {
        &[]
    }

    /// The two insertions that turn the copy at `site` into a move.
    pub fn move_at(&self, site: SiteId) -> [Edit; 2] {
        let plain = || SiteText::default().move_edits(&Source::new(""), self.graph.site(site).span);
        self.copy(site).map_or_else(plain, |copy| copy.move_edits.clone())
    }

    /// The two deletions that turn the move at `site` back into a copy, where that would compile.
    pub fn copy_at(&self, site: &Site) -> Option<[Edit; 2]> {
        self.text.copy_edits(site)
    }

    /// Whether the variable at `offset` is copied bit by bit here, so that `std::move` would change nothing.
    pub fn is_trivial_copy(&self, offset: u32) -> bool {
        self.text.trivial_copies.contains(&offset)
    }
}
