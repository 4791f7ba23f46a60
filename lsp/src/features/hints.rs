//! Inlay hints: the bid of each site that has no keyword.
//!
//! A client applies a hint's own edits to whatever text it then has. So a hint from a project, which may be seconds old, has a
//! command instead, and the server refuses that if anything has changed.

use lsp_types::{InlayHint, InlayHintLabelPart, InlayHintParams, Label, TextEdit, Tooltip};
use rayon::prelude::*;
use serde::Serialize;
use sysm_base::flow::Bid;
use sysm_base::host::bids::{BidSite, Change};

use super::actions::{self, Action};
use super::context::{Context, ResolveData};
use super::markup;
use crate::transport::{Answer, Reply, internal_error};

/// A file may have thousands, so `data` is not built as a JSON tree.
#[derive(Serialize)]
struct Hint {
    #[serde(flatten)]
    shown: InlayHint,
    /// Clients resolve every hint, and this is what names the document.
    data: ResolveData<u32>,
}

const HINTS_PER_TASK: usize = 256;

/// A file's hints cost more to write than to find, so they are written in parallel, straight to JSON.
pub(super) fn list(context: &Context, params: InlayHintParams) -> Answer {
    let (settings, range) = (&context.settings, context.snapshot.text.span(params.range));
    let is_shown = |site: &BidSite| {
        let is_copy = site.fix.is_none() && site.written == Bid::Copy;
        let is_wanted = site.inferred.is_some() && if is_copy { settings.copies } else { settings.moves };
        let costs = !site.is_scalar || site.cost.is_some_and(|cost| cost.count() > 0);
        is_wanted && site.keyword.is_none() && range.start <= site.span.start && (settings.scalars || costs)
    };
    let write = |mut json: Vec<u8>, mut site: BidSite| -> Reply<Vec<u8>> {
        if is_shown(&site) {
            context.check_cancelled()?;
            serde_json::to_writer(&mut json, &hint(context, &mut site)).map_err(internal_error)?;
            json.push(b',');
        }
        Ok(json)
    };
    let sites = context.bids().sites(range);
    // Proofs stay on the solver's threads, and the shared threads may be busy with a project for minutes.
    let is_quick = context.project.is_none() && (context.client.resolves_hint_edits || !carries_edits(context));
    let mut parts: Vec<Vec<u8>> = if is_quick {
        sites.into_par_iter().with_min_len(HINTS_PER_TASK).try_fold(Vec::new, write).collect::<Reply<_>>()?
    } else {
        vec![sites.into_iter().try_fold(Vec::new(), write)?]
    };
    parts.insert(0, b"[".into());
    let mut json = parts.concat();
    json.pop_if(|last| *last == b',');
    json.push(b']');
    String::from_utf8(json).map_err(internal_error)
}

fn carries_edits(context: &Context) -> bool {
    context.project.is_none() && !context.client.prefers_hint_commands
}

fn hint(context: &Context, site: &mut BidSite) -> Hint {
    let is_put_off = site.fix.is_some() && context.client.resolves_hint_edits;
    let text_edits = if carries_edits(context) && !is_put_off { edits(context, site) } else { None };
    let shown = InlayHint {
        position: context.snapshot.text.position(site.span.start),
        label: label(context, site),
        kind: None,
        text_edits,
        tooltip: Some(tooltip(context, site)),
        padding_left: None,
        padding_right: Some(true),
        data: None,
    };
    Hint { shown, data: context.resolve_data(site.span.start) }
}

/// What writes the site's bid. If its move isn't proved, it becomes a copy that says so.
fn edits(context: &Context, site: &mut BidSite) -> Option<Vec<TextEdit>> {
    match context.bids().edits(site, if site.fix.is_some() { Change::Move } else { Change::Copy }) {
        Ok(edits) => Some(context.snapshot.text.edits(edits)),
        Err(reason) => {
            (site.inferred, site.fix, site.reason) = (Some(site.written.keyword()), None, reason.to_string());
            None
        }
    }
}

fn label(context: &Context, site: &BidSite) -> Label {
    let value = [site.inferred.unwrap_or_default(), if site.is_doubtful { "?" } else { "" }].concat();
    let location = site.chain.last().map(|&keeper| context.snapshot.location(keeper));
    let title = if !carries_edits(context) && context.client.applies_edits { actions::title(site) } else { None };
    let command = title.map(|title| actions::command(context, title, Action::fix(site)));
    if location.is_none() && command.is_none() && site.cost.is_none() {
        return Label::String(value);
    }
    let cost = site.cost.map(|cost| format!(" ({})", cost.in_words()));
    let cost = cost.map(|value| InlayHintLabelPart { value, ..Default::default() });
    Label::InlayHintLabelPartList(
        [InlayHintLabelPart { value, location, command, tooltip: None }].into_iter().chain(cost).collect(),
    )
}

fn tooltip(context: &Context, site: &BidSite) -> Tooltip {
    if context.client.markdown_hover {
        Tooltip::MarkupContent(markup::content(context, &markup::reasons(site), &site.chain))
    } else if site.cost.is_some() {
        Tooltip::String(markup::reasons(site).join("\n"))
    } else {
        Tooltip::String(site.reason.clone())
    }
}

pub(super) fn resolve(context: &Context, mut hint: InlayHint) -> Reply<InlayHint> {
    if carries_edits(context) {
        let mut site = context.site(context.parse_resolve_data(hint.data.clone())?)?;
        hint.text_edits = edits(context, &mut site);
        hint.tooltip = Some(tooltip(context, &site));
    }
    Ok(hint)
}
