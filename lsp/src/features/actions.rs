//! Code actions. The edit of each is worked out, and proved, as late as the client allows.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, Command, ExecuteCommandParams, WorkspaceEdit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sysm_base::flow::Bid;
use sysm_base::host::bids::{self, BidSite, Change, FileEdits};
use sysm_base::{Diagnostic as Finding, Severity, Span};

use super::context::Context;
use super::diagnostics;
use crate::capabilities::{APPLY_COMMAND, Client, FIX_ALL};
use crate::transport::{Reply, refused};

const QUICK_FIX: &str = "quickfix";

/// A large selection gets this many quick fixes; `FIX_ALL` does the rest.
const MOST_QUICK_FIXES: usize = 64;

/// A site is known by where its name starts.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Action {
    Fix(u32),
    /// The user was told that it rests on a doubt.
    UnsafeFix(u32),
    Keep(u32),
    CopyInstead(u32),
    FixAll,
}

impl Action {
    pub(super) fn fix(site: &BidSite) -> Self {
        if site.is_doubtful { Action::UnsafeFix(site.span.start) } else { Action::Fix(site.span.start) }
    }
}

/// Whether the client can fetch an edit after it has listed the actions.
pub(super) fn edits_are_deferred(client: &Client) -> bool {
    client.resolves_action_edits || client.needs_commands
}

pub(super) fn edits_are_deferred_in_project(client: &Client) -> bool {
    edits_are_deferred(client) || has_commands_in_project(client)
}

/// Such a client can't tell which text an edit is for, so it gets each only at the moment that it is chosen.
fn has_commands_in_project(client: &Client) -> bool {
    client.applies_edits && !client.versioned_edits && !client.resolves_action_edits
}

/// What the fix of `site` is called, if it has one.
pub(super) fn title(site: &BidSite) -> Option<String> {
    site.fix.as_ref().map(|title| if site.is_doubtful { format!("{title} (unsafe)") } else { title.clone() })
}

pub(super) fn command(context: &Context, title: String, action: Action) -> Command {
    let arguments = Some(vec![json!(context.resolve_data(action))]);
    Command { title, tooltip: None, command: APPLY_COMMAND.into(), arguments }
}

pub(super) fn list(context: &Context, params: CodeActionParams) -> Reply<Vec<Value>> {
    let (bids, range) = (context.bids(), context.snapshot.text.span(params.range));
    let only = params.context.only.map(|kinds| kinds.iter().map(|kind| json!(kind)).collect::<Vec<_>>());
    let asks_for = |kind: &str| only.iter().flatten().filter_map(Value::as_str).any(|wanted| is_under(kind, wanted));
    let fixable = Vec::from_iter(bids.sites(range).into_iter().filter(|site| site.fix.is_some()));
    let mut offers = Vec::new();
    if only.is_none() || asks_for(QUICK_FIX) {
        offers = quick_fixes(context, range, &fixable);
    }
    let offers_fix_all = match only {
        Some(_) => asks_for(FIX_ALL) && !safe_fixes(context).is_empty(),
        None => fixable.iter().any(|site| !site.is_doubtful),
    };
    if offers_fix_all {
        let title =
            if context.project.is_some() { "Make every proved edit in this file" } else { "Move every last copy" };
        let kind = Some(CodeActionKind::Custom(FIX_ALL.into()));
        offers.push((Action::FixAll, CodeAction { title: title.into(), kind, ..Default::default() }));
    }
    let (client, mut actions) = (&context.client, Vec::new());
    for (action, mut offer) in offers {
        context.check_cancelled()?;
        if client.needs_commands {
            actions.push(json!(command(context, offer.title, action)));
            continue;
        }
        if context.project.is_some() && has_commands_in_project(client) {
            offer.command = Some(command(context, offer.title.clone(), action));
        } else if !client.resolves_action_edits {
            let Ok(proved) = edit(context, action) else { continue };
            offer.edit = Some(proved);
        }
        actions.push(json!(CodeAction { data: Some(json!(context.resolve_data(action))), ..offer }));
    }
    Ok(actions)
}

/// Kinds are dotted paths, and asking for one asks for all below it.
pub(super) fn is_under(kind: &str, wanted: &str) -> bool {
    wanted.is_empty() || kind.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The sites of the whole file that have a fix which rests on no doubt.
fn safe_fixes(context: &Context) -> Vec<BidSite> {
    let sites = context.bids().sites(context.snapshot.text.whole()).into_iter();
    sites.filter(|site| site.fix.is_some() && !site.is_doubtful).collect()
}

fn quick_fixes(context: &Context, range: Span, fixable: &[BidSite]) -> Vec<(Action, CodeAction)> {
    let findings = context.bids().findings();
    let offer = |title, is_preferred, finding: Option<&Finding>| CodeAction {
        title,
        kind: Some(CodeActionKind::QuickFix),
        is_preferred: Some(is_preferred),
        diagnostics: finding.map(|finding| vec![diagnostics::one(&context.snapshot, &context.client, finding)]),
        ..CodeAction::default()
    };
    let touches = |span| bids::touches(span, range);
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
    let choices = fixable.iter().flat_map(|site| {
        let hint = findings.iter().find(|finding| finding.span == site.span);
        [
            (Action::fix(site), offer(title(site).unwrap_or_default(), !site.is_doubtful, hint)),
            (Action::Keep(site.span.start), offer(format!("Keep this copy of `{}`", site.name), false, hint)),
        ]
    });
    repairs.chain(choices).take(MOST_QUICK_FIXES).collect()
}

/// The move that an error's fix would rewrite.
fn move_at_fault(context: &Context, error: &Finding) -> Option<BidSite> {
    let rewritten = error.fix.first()?.span;
    context.bids().sites(rewritten).into_iter().find(|site| site.written == Bid::Move)
}

fn edit(context: &Context, action: Action) -> Reply<WorkspaceEdit> {
    let bids = context.bids();
    let in_own_file = |start, change| Ok(bids.edits(&context.site(start)?, change).map(|it| vec![FileEdits::Own(it)]));
    let files = match action {
        Action::Fix(start) if context.site(start)?.is_doubtful => {
            return Err(refused("this edit has become an unsafe one"));
        }
        Action::Fix(start) | Action::UnsafeFix(start) => bids.fixes(&[context.site(start)?]),
        Action::FixAll => bids.fixes(&safe_fixes(context)),
        Action::Keep(start) => in_own_file(start, Change::Keep)?,
        Action::CopyInstead(start) => in_own_file(start, Change::Copy)?,
    };
    context.edit_of_files(files.map_err(refused)?)
}

pub(super) fn resolve(context: &Context, action: CodeAction) -> Reply<CodeAction> {
    Ok(CodeAction { edit: Some(edit(context, context.parse_resolve_data(action.data.clone())?)?), ..action })
}

/// Gives the parameters of `workspace/applyEdit`.
pub(super) fn execute(context: &Context, params: ExecuteCommandParams) -> Reply<Value> {
    if params.command != APPLY_COMMAND {
        return Err(refused(format!("unknown command {}", params.command)));
    }
    let resolve_data = params.arguments.into_iter().flatten().next();
    Ok(json!({"edit": edit(context, context.parse_resolve_data(resolve_data)?)?}))
}
