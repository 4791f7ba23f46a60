//! Hover: a site's bid and why, or a function's market.

use lsp_types::{Contents, Hover, HoverParams, MarkupContent, MarkupKind};
use sysm_calculus::Span;
use sysm_driver::editor::{Market, Site};

use super::{Context, Reply};

pub(super) fn hover(context: &Context, params: HoverParams) -> Reply<Option<Hover>> {
    let snapshot = &context.snapshot;
    let offset = snapshot.text.offset(params.text_document_position_params.position);
    let site = snapshot.bids().sites(Span::at(offset)).pop().map(describe_site);
    let found = site.or_else(|| snapshot.system_m().market(offset).map(describe_market));
    Ok(found.map(|(span, paragraphs)| {
        let (kind, value) = match context.client.markdown_hover {
            true => {
                (MarkupKind::Markdown, paragraphs.iter().map(|each| markdown(each)).collect::<Vec<_>>().join("\n\n"))
            }
            false => (MarkupKind::PlainText, paragraphs.join("\n")),
        };
        Hover {
            contents: Contents::MarkupContent(MarkupContent { kind, value }),
            range: Some(snapshot.text.range(span)),
        }
    }))
}

fn describe_site(site: Site) -> (Span, Vec<String>) {
    let bid = site.inferred.unwrap_or(site.written).keyword();
    (site.extent(), vec![format!("`{bid} {}`", site.name), site.reason])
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

/// Text between backticks becomes a code span, and no other character can act as markup.
fn markdown(paragraph: &str) -> String {
    let paragraph = paragraph.replace(['\r', '\n'], " ");
    let last = paragraph.matches('`').count();
    let mut result = String::new();
    for (index, part) in paragraph.split('`').enumerate() {
        // Spans that touched would fuse their backticks into a longer delimiter.
        if index % 2 == 1 && index < last && !part.is_empty() && !result.ends_with('`') {
            result.extend(["`", part, "`"]);
            continue;
        }
        for character in part.chars() {
            if character.is_ascii_punctuation() && !",:;".contains(character) {
                result.push('\\');
            }
            result.push(character);
        }
    }
    result
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_spans_are_markup() {
        assert_eq!(super::markdown("`_a_` <b>\n[c](d) `*e"), r"`_a_` \<b\> \[c\]\(d\) \*e");
    }
}
