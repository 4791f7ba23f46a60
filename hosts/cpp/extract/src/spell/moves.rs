//! Edits that turn a copy into a move, and back.

use sysm_base::flow::Site;
use sysm_base::{Edit, Source, Span};

use crate::body::{BodyText, MoveForm, SiteText, WrittenMove};

impl MoveForm {
    /// The standard header that declares what the move calls.
    pub fn header(self) -> Option<&'static str> {
        match self {
            MoveForm::Cast | MoveForm::Capture => Some("utility"),
            MoveForm::Iterators(_) => Some("iterator"),
            MoveForm::Implied => None,
        }
    }
}

impl SiteText {
    fn cast(&self, source: &Source, span: Span) -> [Edit; 2] {
        let capture = if self.form == MoveForm::Capture { format!("{} = ", source.slice(span)) } else { String::new() };
        around(span, format!("{capture}std::move("))
    }

    /// The edits that turn the copy of the name at `span` into a move, but for any `#include`.
    pub fn move_edits(&self, source: &Source, span: Span) -> Vec<Edit> {
        let own = match self.form {
            MoveForm::Cast | MoveForm::Capture => self.cast(source, span).into(),
            MoveForm::Implied => Vec::new(),
            MoveForm::Iterators(spans) => spans.map(|span| around(span, "std::make_move_iterator(".into())).concat(),
        };
        self.const_keyword.into_iter().chain(self.reference_sign).map(|span| Edit::new(span, "")).chain(own).collect()
    }
}

fn around(span: Span, opening: String) -> [Edit; 2] {
    [Edit::new(Span::at(span.start), opening), Edit::new(Span::at(span.end), ")")]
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
