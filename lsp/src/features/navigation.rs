//! The requests about the name at a cursor.

use lsp_types::{
    CompletionItem, CompletionItemKind, DocumentHighlight, DocumentHighlightKind, Location, Range, ReferenceParams,
    RenameParams, TextDocumentPositionParams as Cursor, WorkspaceEdit,
};
use sysm_base::host::navigation::{Category, Reference};

use super::context::Context;
use crate::transport::{Reply, refused};

fn mentions(context: &Context, cursor: &Cursor) -> Reply<impl Iterator<Item = Reference> + use<>> {
    Ok(context.navigation()?.references(context.snapshot.text.offset(cursor.position)).into_iter())
}

pub(super) fn definition(context: &Context, cursor: Cursor) -> Reply<Vec<Location>> {
    let definitions = mentions(context, &cursor)?.filter(|mention| mention.is_definition);
    Ok(definitions.map(|mention| context.snapshot.location(mention.span)).collect())
}

pub(super) fn references(context: &Context, params: ReferenceParams) -> Reply<Vec<Location>> {
    let all = mentions(context, &params.text_document_position_params)?;
    let wanted = all.filter(|mention| params.context.include_declaration || !mention.is_definition);
    Ok(wanted.map(|mention| context.snapshot.location(mention.span)).collect())
}

pub(super) fn highlights(context: &Context, cursor: Cursor) -> Reply<Vec<DocumentHighlight>> {
    let highlight = |mention: Reference| DocumentHighlight {
        range: context.snapshot.text.range(mention.span),
        kind: Some(if mention.is_write { DocumentHighlightKind::Write } else { DocumentHighlightKind::Read }),
    };
    Ok(mentions(context, &cursor)?.map(highlight).collect())
}

pub(super) fn prepare_rename(context: &Context, cursor: Cursor) -> Reply<Range> {
    let text = &context.snapshot.text;
    context.navigation()?.renamable(text.offset(cursor.position)).map(|span| text.range(span)).map_err(refused)
}

pub(super) fn rename(context: &Context, params: RenameParams) -> Reply<WorkspaceEdit> {
    let offset = context.snapshot.text.offset(params.text_document_position_params.position);
    let edits = context.navigation()?.rename(offset, &params.new_name).map_err(refused)?;
    Ok(context.workspace_edit(edits))
}

pub(super) fn completion(context: &Context, cursor: Cursor) -> Reply<Vec<CompletionItem>> {
    let completions = context.navigation()?.completions(context.snapshot.text.offset(cursor.position));
    let items = completions.into_iter().map(|completion| CompletionItem {
        label: completion.name,
        kind: Some(match completion.category {
            Category::Function | Category::Builtin => CompletionItemKind::Function,
            Category::Field => CompletionItemKind::Field,
            Category::Keyword => CompletionItemKind::Keyword,
            _ => CompletionItemKind::Variable,
        }),
        ..CompletionItem::default()
    });
    Ok(items.collect())
}
