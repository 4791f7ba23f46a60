//! Hover: a site's bid and why, or else what the host says of the word.

use lsp_types::{Contents, Hover, HoverParams};
use sysm_base::Span;
use sysm_base::host::bids::BidSite;

use super::context::Context;
use super::markup;
use crate::transport::Reply;

pub(super) fn hover(context: &Context, params: HoverParams) -> Reply<Option<Hover>> {
    let snapshot = &context.snapshot;
    let offset = snapshot.text.offset(params.text_document_position_params.position);
    let site = context.bids().sites(Span::at(offset)).pop();
    let found = site.as_ref().map(describe_site).or_else(|| context.bids().navigation()?.describe(offset));
    // Only a project's reasons need links: any other names the one later use itself.
    let chain: &[Span] = match &site {
        Some(site) if context.project.is_some() => &site.chain,
        _ => &[],
    };
    Ok(found.map(|(span, paragraphs)| Hover {
        contents: Contents::MarkupContent(markup::content(context, &paragraphs, chain)),
        range: Some(snapshot.text.range(span)),
    }))
}

fn describe_site(site: &BidSite) -> (Span, Vec<String>) {
    let heading = format!("`{} {}`", site.inferred.unwrap_or(site.written.keyword()), site.name);
    (site.extent(), [heading].into_iter().chain(markup::reasons(site)).collect())
}
