//! Code actions. The edit of each is worked out, and proved, as late as the client allows.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, Command, ExecuteCommandParams, WorkspaceEdit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sysm_calculus::flow::Bid;
use sysm_calculus::{Diagnostic as Finding, Severity, Span};
use sysm_driver::editor::{Change, Site};

use super::{Context, Reply, diagnostics, refused};
use crate::capabilities::Client;

pub(crate) const FIX_ALL: &str = "source.fixAll.sysm";
pub(crate) const APPLY_COMMAND: &str = "sysm.applyAction";
const QUICK_FIX: &str = "quickfix";

/// A large selection gets this many quick fixes; `FIX_ALL` does the rest.
const MOST_QUICK_FIXES: usize = 64;

/// A site is known by where its name starts.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Action {
    Move(u32),
    Keep(u32),
    CopyInstead(u32),
    MoveAll,
}

pub(super) fn are_put_off(client: &Client) -> bool {
    client.resolves_action_edits || client.needs_commands
}

pub(super) fn list(context: &Context, params: CodeActionParams) -> Reply<Vec<Value>> {
    let (bids, range) = (context.snapshot.bids(), context.snapshot.text.span(params.range));
    let only = params.context.only.map(|kinds| kinds.iter().map(|kind| json!(kind)).collect::<Vec<_>>());
    let asks_for = |kind: &str| {
        only.as_ref().map(|only| only.iter().filter_map(Value::as_str).any(|wanted| is_under(kind, wanted)))
    };
    let movable: Vec<Site> = bids.sites(range).into_iter().filter(Site::can_move).collect();
    let mut offers = Vec::new();
    if asks_for(QUICK_FIX).unwrap_or(true) {
        offers = quick_fixes(context, range, &movable);
    }
    if asks_for(FIX_ALL).map_or(!movable.is_empty(), |is_asked| is_asked && can_move_any(context)) {
        let kind = Some(CodeActionKind::Custom(FIX_ALL.into()));
        offers.push((Action::MoveAll, CodeAction { title: "Move every last copy".into(), kind, ..Default::default() }));
    }
    let mut actions = Vec::new();
    for (action, mut offer) in offers {
        context.check_wanted()?;
        let ticket = json!(context.ticket(action));
        if context.client.needs_commands {
            let (title, command) = (offer.title, APPLY_COMMAND.into());
            actions.push(json!(Command { title, tooltip: None, command, arguments: Some(vec![ticket]) }));
            continue;
        }
        if !context.client.resolves_action_edits {
            let Ok(proved) = edit(context, action) else { continue };
            offer.edit = Some(proved);
        }
        actions.push(json!(CodeAction { data: Some(ticket), ..offer }));
    }
    Ok(actions)
}

/// Kinds are dotted paths, and asking for one asks for all below it.
fn is_under(kind: &str, wanted: &str) -> bool {
    wanted.is_empty() || kind.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn can_move_any(context: &Context) -> bool {
    context.snapshot.bids().sites(context.snapshot.text.whole()).iter().any(Site::can_move)
}

fn quick_fixes(context: &Context, range: Span, movable: &[Site]) -> Vec<(Action, CodeAction)> {
    let findings = context.snapshot.bids().findings();
    let offer = |title, is_preferred, finding: Option<&Finding>| CodeAction {
        title,
        kind: Some(CodeActionKind::QuickFix),
        is_preferred: Some(is_preferred),
        diagnostics: finding.map(|finding| vec![diagnostics::one(&context.snapshot, &context.client, finding)]),
        ..CodeAction::default()
    };
    let touches = |span: Span| span.start <= range.end && range.start <= span.end;
    let errors = findings.iter().filter(|finding| finding.code.severity() == Severity::Error);
    let near = errors.filter(|error| {
        touches(error.span)
            || error.fix.iter().any(|edit| touches(edit.span))
            || error.related.first().is_some_and(|cause| touches(cause.span))
    });
    let repairs = near.filter_map(|error| {
        let site = move_at_fault(context, error)?;
        let line = context.snapshot.text.position(site.span.start).line + 1;
        let title = format!("Copy `{}` on line {line} instead of moving it", site.name);
        Some((Action::CopyInstead(site.span.start), offer(title, true, Some(error))))
    });
    let choices = movable.iter().flat_map(|site| {
        let hint = findings.iter().find(|finding| finding.span == site.span);
        [
            (Action::Move(site.span.start), offer(format!("Move `{}`", site.name), true, hint)),
            (Action::Keep(site.span.start), offer(format!("Keep this copy of `{}`", site.name), false, hint)),
        ]
    });
    repairs.chain(choices).take(MOST_QUICK_FIXES).collect()
}

/// The move that an error's fix would rewrite.
fn move_at_fault(context: &Context, error: &Finding) -> Option<Site> {
    let rewritten = error.fix.first()?.span;
    context.snapshot.bids().sites(rewritten).into_iter().find(|site| site.written == Bid::Move)
}

fn edit(context: &Context, action: Action) -> Reply<WorkspaceEdit> {
    let bids = context.snapshot.bids();
    let at = |start, change| bids.edits(&context.site(start)?, change).map_err(refused);
    let edits = match action {
        Action::Move(start) => at(start, Change::Move)?,
        Action::Keep(start) => at(start, Change::Keep)?,
        Action::CopyInstead(start) => at(start, Change::Copy)?,
        Action::MoveAll => {
            let mut edits = Vec::new();
            for site in bids.sites(context.snapshot.text.whole()).iter().filter(|site| site.can_move()) {
                context.check_wanted()?;
                edits.extend(bids.edits(site, Change::Move).into_iter().flatten());
            }
            // In C++ each move brings the same `#include`.
            edits.sort();
            edits.dedup();
            edits
        }
    };
    Ok(context.workspace_edit(edits))
}

pub(super) fn resolve(context: &Context, action: CodeAction) -> Reply<CodeAction> {
    Ok(CodeAction { edit: Some(edit(context, context.redeem(action.data.clone())?)?), ..action })
}

/// Gives the parameters of `workspace/applyEdit`.
pub(super) fn execute(context: &Context, params: ExecuteCommandParams) -> Reply<Value> {
    if params.command != APPLY_COMMAND {
        return Err(refused(format!("unknown command {}", params.command)));
    }
    let ticket = params.arguments.into_iter().flatten().next();
    Ok(json!({"edit": edit(context, context.redeem(ticket)?)?}))
}
