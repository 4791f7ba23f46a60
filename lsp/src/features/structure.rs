//! The requests about a document as a whole: symbols, semantic tokens and formatting.

use lsp_types::{
    DocumentFormattingParams, DocumentSymbolParams, Position, SemanticToken, SemanticTokens, SemanticTokensParams,
    SemanticTokensRangeParams, SymbolKind, TextEdit,
};
use serde_json::{Value, json};
use sysm_base::host::navigation::{Category, OutlineItem};
use sysm_base::{Edit, Span};

use super::context::Context;
use crate::capabilities::TOKEN_TYPES;
use crate::snapshot::Snapshot;
use crate::transport::Reply;

pub(super) fn symbols(context: &Context, _: DocumentSymbolParams) -> Reply<Vec<Value>> {
    let (snapshot, outline) = (&*context.snapshot, context.navigation()?.outline());
    if context.client.nested_symbols {
        return Ok(nested(snapshot, &outline));
    }
    let mut symbols = Vec::new();
    flatten(snapshot, &outline, None, &mut symbols);
    Ok(symbols)
}

fn name_and_kind<'a>(snapshot: &'a Snapshot, item: &OutlineItem) -> (&'a str, SymbolKind) {
    let kind = if item.category == Category::Function { SymbolKind::Function } else { SymbolKind::Variable };
    (&snapshot.text.as_str()[item.name.range()], kind)
}

fn nested(snapshot: &Snapshot, items: &[OutlineItem]) -> Vec<Value> {
    let symbol = |item: &OutlineItem| {
        let (name, kind) = name_and_kind(snapshot, item);
        let (range, selection) = (snapshot.text.range(item.span), snapshot.text.range(item.name));
        let children = nested(snapshot, &item.children);
        json!({"name": name, "kind": kind, "range": range, "selectionRange": selection, "children": children})
    };
    items.iter().map(symbol).collect()
}

fn flatten(snapshot: &Snapshot, items: &[OutlineItem], container: Option<&str>, symbols: &mut Vec<Value>) {
    for item in items {
        let (name, kind) = name_and_kind(snapshot, item);
        let mut symbol = json!({"name": name, "kind": kind, "location": snapshot.location(item.span)});
        if let Some(container) = container {
            symbol["containerName"] = container.into();
        }
        symbols.push(symbol);
        flatten(snapshot, &item.children, Some(name), symbols);
    }
}

pub(super) fn all_tokens(context: &Context, _: SemanticTokensParams) -> Reply<SemanticTokens> {
    tokens(context, context.snapshot.text.whole())
}

pub(super) fn tokens_in_range(context: &Context, params: SemanticTokensRangeParams) -> Reply<SemanticTokens> {
    tokens(context, context.snapshot.text.span(params.range))
}

fn tokens(context: &Context, within: Span) -> Reply<SemanticTokens> {
    let mut previous = Position::default();
    let highlights = context.navigation()?.highlights().into_iter();
    let data =
        highlights.filter(|each| each.span.start < within.end && within.start < each.span.end).map(|highlight| {
            let range = context.snapshot.text.range(highlight.span);
            let before = std::mem::replace(&mut previous, range.start);
            let name = match highlight.category {
                Category::Parameter => "parameter",
                Category::Field => "property",
                Category::Function | Category::Builtin => "function",
                Category::Keyword => "keyword",
                Category::Number => "number",
                Category::String => "string",
                Category::Comment => "comment",
                Category::Operator => "operator",
                _ => "variable",
            };
            SemanticToken {
                delta_line: range.start.line - before.line,
                delta_start: range.start.character - if range.start.line == before.line { before.character } else { 0 },
                length: range.end.character - range.start.character,
                token_type: TOKEN_TYPES.iter().position(|&known| known == name).unwrap_or_default() as u32,
                token_modifiers_bitset: u32::from(highlight.is_definition)
                    | u32::from(highlight.category == Category::Builtin) << 1,
            }
        });
    Ok(SemanticTokens { result_id: None, data: data.collect() })
}

pub(super) fn formatting(context: &Context, _: DocumentFormattingParams) -> Reply<Option<Vec<TextEdit>>> {
    let text = &context.snapshot.text;
    let formatted = context.navigation()?.formatted();
    Ok(formatted.map(|formatted| text.edits(changed_lines(text.as_str(), &formatted).into_iter().collect())))
}

/// One edit, from the first line that differs to the last.
fn changed_lines(old: &str, new: &str) -> Option<Edit> {
    let shared = |(one, other): (&str, &str)| (one == other).then_some(one.len());
    let head: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(shared).sum();
    let (old_lines, new_lines) = (old[head..].split_inclusive('\n'), new[head..].split_inclusive('\n'));
    let tail: usize = old_lines.rev().zip(new_lines.rev()).map_while(shared).sum();
    (old != new)
        .then(|| Edit::new(Span::new(head as u32, (old.len() - tail) as u32), new[head..new.len() - tail].to_owned()))
}
