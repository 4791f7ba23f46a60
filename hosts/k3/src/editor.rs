//! One version of a K3 file, as an editor sees it. It is never run.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sysm_base::flow::Bid;
use sysm_base::host::batch::File;
use sysm_base::host::bids::{BidSite, Bids, Change, touches};
use sysm_base::host::editor::LoneDocument;
use sysm_base::{AnyError, Code, Diagnostic, Edit, Span};
use sysm_workspace::settings::{Settings, SettingsError, nearest};

use crate::explain::{Handover, K3File};

pub(crate) struct Document {
    file: K3File,
    bad_settings: Option<Diagnostic>,
    /// Bids take longer than errors do, so they wait until a hint is asked for.
    sites: OnceLock<Vec<BidSite>>,
}

fn include_folders(path: &Path) -> Result<Vec<PathBuf>, SettingsError> {
    let Some(settings) = nearest(path) else { return Ok(Vec::new()) };
    Ok(<Settings>::read(&settings)?.include_folders().collect())
}

impl Document {
    pub fn new(path: &Path, text: &str) -> Self {
        let folders = include_folders(path);
        let bad_settings = folders.as_ref().err().map(|it| Diagnostic::new(Code::Static, Span::at(0), it.to_string()));
        let file = K3File::read(path, text.into(), &folders.unwrap_or_default());
        Document { file, bad_settings, sites: OnceLock::new() }
    }

    /// One site for handovers that start together, as a captured argument does. The dearest gives its hint.
    fn site(&self, together: &[Handover]) -> BidSite {
        let (files, source) = (self.file.files(), self.file.source());
        // A hint on every new value would only be noise.
        let has_hint = |it: &Handover| !it.is_temporary || it.verdict.bid == Bid::Copy;
        let shown = together.iter().rev().max_by_key(|it| (has_hint(it), it.rank())).expect("a group isn't empty");
        let (Span { start, end }, bid) = (shown.at.span, shown.verdict.bid);
        let alike = together.iter().filter(|it| it.at.span == shown.at.span);
        let sentence = |it: &Handover| format!("The {} `{}` {}.", it.kind_name(), it.name(files), it.sentence());
        let reason = Vec::from_iter(alike.map(sentence)).join(" ");
        let span = Span::new(start, end.min(source.line_span(source.line(start)).end));
        BidSite {
            inferred: has_hint(shown).then_some(bid.keyword()),
            chain: Vec::from_iter(shown.verdict.keeper.filter(|&keeper| files.is_in_main(keeper))),
            is_scalar: shown.is_scalar,
            ..BidSite::new(span, shown.name(files), bid, reason)
        }
    }
}

impl Bids for Document {
    fn findings(&self) -> Vec<Diagnostic> {
        self.bad_settings.iter().cloned().chain(self.file.errors()).collect()
    }

    fn sites(&self, range: Span) -> Vec<BidSite> {
        let all = self.sites.get_or_init(|| {
            let handovers = self.file.handovers();
            handovers.chunk_by(|one, other| one.at.span.start == other.at.span.start).map(|it| self.site(it)).collect()
        });
        all.iter().filter(|site| touches(site.span, range)).cloned().collect()
    }

    /// K3 has no way to write a bid.
    fn edits(&self, _: &BidSite, _: Change) -> Result<Vec<Edit>, AnyError> {
        Ok(Vec::new())
    }
}

impl LoneDocument for Document {
    fn revised(self: Box<Self>, text: &str) -> Box<dyn LoneDocument> {
        Box::new(Document::new(&self.file.files().main().path, text))
    }
}
