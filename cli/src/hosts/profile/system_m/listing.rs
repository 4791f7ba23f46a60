//! The page's source listing, shaded by cells copied.

use maud::{Markup, html};
use sysm_base::{Source, Span};
use sysm_system_m::profile::CopyingSite;

use super::figures::Profiled;
use crate::console::{grouped, printable_lines};

pub(super) fn render(Profiled { source, profile, .. }: Profiled) -> Markup {
    let is_in_text = |span: Span| span.start < span.end && span.end as usize <= source.text().len();
    let mut sites =
        Vec::from_iter(profile.sites.iter().filter(|site| site.costs[0].cells > 0 && is_in_text(site.span)));
    sites.sort_unstable_by_key(|site| site.span);
    let line_of = |site: &CopyingSite| source.line(site.span.start);
    let cells = |sites: &[&CopyingSite]| sites.iter().map(|site| site.costs[0].cells).sum::<u64>();
    let maximum = sites.chunk_by(|one, other| line_of(one) == line_of(other)).map(cells).max().unwrap_or(0);

    let ends_with_break = source.text().ends_with(['\n', '\r']);
    let mut rest = &sites[..];
    let lines = (1..=source.line_count() - u32::from(ends_with_break)).map(|line| {
        let here;
        (here, rest) = rest.split_at(rest.partition_point(|site| line_of(site) <= line));
        (line, here)
    });
    html! {
        table #source {
            tbody {
                @for (line, here) in lines {
                    tr id={ "L" (line) } style=[shade(cells(here), maximum)] {
                        td.line { (line) }
                        td.code { (code(source, line, here)) }
                        td { @if !here.is_empty() { (grouped(cells(here))) } }
                    }
                }
            }
        }
    }
}

/// The square root keeps a line visible that costs a hundredth of the maximum.
fn shade(cells: u64, maximum: u64) -> Option<String> {
    (cells > 0).then(|| format!("--heat:{:.2}", 0.05 + 0.4 * (cells as f64 / maximum as f64).sqrt()))
}

/// The line's text, with its sites marked.
fn code(source: &Source, line: u32, sites: &[&CopyingSite]) -> Markup {
    let Span { start, end } = source.line_span(line);
    let text = |from, to| printable_lines(source.slice(Span::new(from, to)));
    // A name may go on to the next line.
    let end_of = |site: &&CopyingSite| site.span.end.min(end);
    // In K3 one site may hold another, and then only the outer one is marked.
    let mut sites = sites.to_vec();
    sites.dedup_by(|inner, outer| inner.span.start < outer.span.end);
    let gaps = std::iter::once(start).chain(sites.iter().map(end_of));
    html! {
        @for (site, gap) in sites.iter().zip(gaps) {
            (text(gap, site.span.start))
            mark title={ "`" (site.name) "` " (site.reason) } { (text(site.span.start, end_of(site))) }
        }
        (text(sites.last().map_or(start, end_of), end))
    }
}
