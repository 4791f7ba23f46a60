//! The profile as one HTML page, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::style::RGBColor;
use sysm_driver::profile::{Run, Variant};
use sysm_semantics::profile::ValueKind;

use super::figures::{NO_COPIES, TOTALS, caveats, dearest, grouped};
use super::{Profiled, charts, listing};
use crate::console::printable;
use crate::outcome::Reason;

/// Has the browser refuse every script and request, should one ever slip in.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub(super) fn render(profiled: Profiled) -> Result<String, Reason> {
    let (name, runs) = (printable(profiled.name), &profiled.profile.runs[..]);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                // Without an icon, a browser asks the server for one.
                link rel="icon" href="data:,";
                title { "Memory profile of " (name) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "Memory profile of " code { (name) } }
                @for caveat in caveats(profiled) { p.caveat { (with_code(&caveat)) } }
                div.variants #totals { @for run in runs { (totals(run)) } }
                h2 { "Live cells over time" }
                p { "The clock is cells allocated, so each variant has its own. Each step of the curve is the peak of its interval." }
                div.variants #timelines { @for run in runs { (figure(run, charts::timeline(run, runs)?)) } }
                h2 { "Lifetimes" }
                p { "Values by kind, counted in classes that double in length. Both scales are logarithmic." (legend()) }
                div.variants #lifetimes { @for run in runs { (figure(run, charts::lifetimes(run, runs)?)) } }
                h2 { "Cells copied, by site" }
                div.wide { (sites(profiled)) }
                h2 { "Cells copied, by line" }
                p { "The code is shaded by its cost as written. Point at an underlined name to see why it copies." }
                div.wide { (listing::render(profiled)) }
            }
        }
    };
    Ok(page.into_string())
}

fn totals(run: &Run) -> Markup {
    let meaning = match run.variant {
        Variant::Written => "the program as it stands",
        Variant::Canonical => "a copy at every site",
        Variant::Inferred => "after `sysm infer`",
        Variant::Refs => "after `sysm infer --refs`",
    };
    html! {
        section {
            h3 { (run.variant.name()) " " small { (with_code(meaning)) } }
            dl { @for (label, total) in TOTALS { dt { (label) } dd { (grouped(total(run))) } } }
        }
    }
}

fn figure(run: &Run, chart: Markup) -> Markup {
    html! { figure { figcaption { (run.variant.name()) } (chart) } }
}

fn legend() -> Markup {
    html! {
        @for kind in ValueKind::ALL {
            @let RGBColor(red, green, blue) = charts::colour(kind);
            " " span.kind style={ "--colour:rgb(" (red) "," (green) "," (blue) ")" } { (kind.name()) }
        }
    }
}

fn sites(Profiled { source, profile, .. }: Profiled) -> Markup {
    let (shown, more) = dearest(&profile.sites);
    if shown.is_empty() {
        return html! { p { (NO_COPIES) } };
    }
    html! {
        table #sites {
            thead { tr { @for run in &profile.runs { th { (run.variant.name()) } } th { "site" } th {} } }
            tbody {
                @for site in shown {
                    @let at = source.position(site.span.start);
                    tr {
                        @for cost in &site.costs { td.zero[cost.cells == 0] { (grouped(cost.cells)) } }
                        td { a href={ "#L" (at.line) } { (at.line) ":" (at.column) } }
                        td.reason { code { (site.name) } " " (with_code(&site.reason)) }
                    }
                }
            }
        }
        @if let Some(more) = more { p { (with_code(&more)) } }
    }
}

/// A message, with what it has in backticks set as code.
fn with_code(message: &str) -> Markup {
    html! {
        @for (index, part) in printable(message).split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
