//! Hover: a site's bid and why, or a function's market.

use lsp_types::{Contents, Hover, HoverParams};
use sysm_base::Span;
use sysm_base::bids::Site;
use sysm_system_m::editor::Market;

use super::context::Context;
use super::markup;
use super::reply::Reply;

pub(super) fn hover(context: &Context, params: HoverParams) -> Reply<Option<Hover>> {
    let snapshot = &context.snapshot;
    let offset = snapshot.text.offset(params.text_document_position_params.position);
    let site = context.bids().sites(Span::at(offset)).pop();
    let found = site.as_ref().map(describe_site).or_else(|| snapshot.system_m().market(offset).map(describe_market));
    // In System M the reason already names the later use, so it needs no links.
    let chain: &[Span] = match &site {
        Some(site) if context.cpp.is_some() => &site.chain,
        _ => &[],
    };
    Ok(found.map(|(span, paragraphs)| Hover {
        contents: Contents::MarkupContent(markup::content(context, &paragraphs, chain)),
        range: Some(snapshot.text.range(span)),
    }))
}

fn describe_site(site: &Site) -> (Span, Vec<String>) {
    let heading = format!("`{} {}`", site.inferred.unwrap_or(site.written.keyword()), site.name);
    (site.extent(), [heading].into_iter().chain(markup::reasons(site)).collect())
}

fn describe_market(market: Market) -> (Span, Vec<String>) {
    let mut paragraphs = vec![
        format!("`{}`", market.signature),
        format!("Market: supply `{}`; demand `{}`", market.supply, market.demand),
        format!(
            "The body supplies `{}`, demands `{}` and consumes `{}`",
            market.supplied, market.demanded, market.consumed
        ),
    ];
    if market.movable != "{}" {
        paragraphs.push(format!("Its last copies could consume `{}`", market.movable));
    }
    (market.span, paragraphs)
}
