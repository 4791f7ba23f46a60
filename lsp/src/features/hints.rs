//! Inlay hints: the bid of each site that has no keyword.

use lsp_types::{InlayHint, InlayHintLabelPart, InlayHintParams, Label, Tooltip};
use serde::Serialize;
use sysm_calculus::flow::Bid;
use sysm_driver::editor::{Change, Site};

use super::{Context, Reply, Ticket, refused};

/// A file may have thousands, so the ticket is not built as a JSON tree.
#[derive(Serialize)]
pub(super) struct Hint {
    #[serde(flatten)]
    shown: InlayHint,
    /// Clients resolve every hint, and this is what names the document.
    data: Ticket<u32>,
}

pub(super) fn list(context: &Context, params: InlayHintParams) -> Reply<Vec<Hint>> {
    let (settings, range) = (context.settings, context.snapshot.text.span(params.range));
    let is_shown = |site: &Site| {
        let is_wanted =
            site.inferred.is_some_and(|bid| if bid == Bid::Move { settings.moves } else { settings.copies });
        is_wanted && site.keyword.is_none() && range.start <= site.span.start && (settings.scalars || !site.is_scalar)
    };
    let shown = context.snapshot.bids().sites(range).into_iter().filter(is_shown);
    shown.map(|site| context.check_wanted().map(|()| hint(context, site))).collect()
}

fn hint(context: &Context, site: Site) -> Hint {
    let snapshot = &context.snapshot;
    let is_put_off = site.can_move() && context.client.resolves_hint_edits;
    let edits = (!is_put_off).then(|| snapshot.bids().edits(&site, change(&site)));
    let (moves, text_edits, reason) = match edits.transpose() {
        Ok(edits) => (site.can_move(), edits.map(|edits| snapshot.text.edits(edits)), site.reason),
        Err(unproved) if site.can_move() => (false, None, unproved),
        Err(_) => (false, None, site.reason),
    };
    let value = if moves { Bid::Move } else { Bid::Copy }.keyword().into();
    let location = site.keeper.map(|keeper| snapshot.location(keeper));
    let shown = InlayHint {
        position: snapshot.text.position(site.span.start),
        label: match location {
            None => Label::String(value),
            Some(_) => {
                Label::InlayHintLabelPartList(vec![InlayHintLabelPart { value, location, ..Default::default() }])
            }
        },
        kind: None,
        text_edits,
        tooltip: Some(Tooltip::String(reason)),
        padding_left: None,
        padding_right: Some(true),
        data: None,
    };
    Hint { shown, data: context.ticket(site.span.start) }
}

fn change(site: &Site) -> Change {
    if site.can_move() { Change::Move } else { Change::Copy }
}

pub(super) fn resolve(context: &Context, mut hint: InlayHint) -> Reply<InlayHint> {
    let site = context.site(context.redeem(hint.data.clone())?)?;
    let edits = context.snapshot.bids().edits(&site, change(&site)).map_err(refused)?;
    hint.text_edits = Some(context.snapshot.text.edits(edits));
    Ok(hint)
}
