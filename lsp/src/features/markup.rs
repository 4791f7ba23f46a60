//! The text of hovers and tooltips.

use lsp_types::{MarkupContent, MarkupKind};
use sysm_base::Span;
use sysm_base::host::bids::BidSite;
use thousands::Separable;

use super::context::Context;

/// A link shows no more characters of its line than this.
const LONGEST_EXCERPT: usize = 80;

/// Why a site is as it is, and what was measured of it.
pub(super) fn reasons(site: &BidSite) -> Vec<String> {
    let verb = if site.fix.is_some() { "this edit saves" } else { "this copy costs" };
    let measured = site.cost.map(|cost| {
        let bytes = if cost.instructions > 0 {
            String::new()
        } else {
            format!(", {} bytes", cost.bytes.separate_with_commas())
        };
        format!("In the profiled run, {verb} {}{bytes}.", cost.in_words())
    });
    [site.reason.clone()].into_iter().chain(measured).collect()
}

/// `paragraphs`, and where the client can show them, a list of links to the places in `chain`.
pub(super) fn content(context: &Context, paragraphs: &[String], chain: &[Span]) -> MarkupContent {
    if !context.client.markdown_hover {
        return MarkupContent { kind: MarkupKind::PlainText, value: paragraphs.join("\n") };
    }
    let mut blocks = Vec::from_iter(paragraphs.iter().map(|paragraph| markdown(paragraph)));
    let mut places = chain.to_vec();
    places.dedup_by_key(|span| context.snapshot.text.position(span.start).line);
    let links = Vec::from_iter(places.into_iter().map(|span| format!("1. {}", link(context, span))));
    if !links.is_empty() {
        blocks.push(links.join("\n"));
    }
    MarkupContent { kind: MarkupKind::Markdown, value: blocks.join("\n\n") }
}

fn link(context: &Context, span: Span) -> String {
    let (text, at) = (&context.snapshot.text, context.snapshot.text.position(span.start));
    let excerpt = String::from_iter(text.line(at.line).trim().chars().take(LONGEST_EXCERPT).filter(|&it| it != '`'));
    let encode = |it: char| {
        if it.is_ascii_control() || "<>()\\ ".contains(it) { format!("%{:02X}", it as u8) } else { it.into() }
    };
    let (uri, line) = (String::from_iter(context.snapshot.uri.0.chars().map(encode)), at.line + 1);
    format!("[line {line}]({uri}#L{line},{}): {}", at.character + 1, markdown(&format!("`{excerpt}`")))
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
