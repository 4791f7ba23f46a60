//! The profile as two tables of text.

use anstyle::Style;

use super::figures::{Located, Profiled, TOTALS};
use crate::console::{Palette, grouped, printable};
use crate::hosts::profile::wording::top_sites;

/// Figures, then words. The words come last, so that their width moves no column.
type Row = (Vec<String>, String);

pub(super) fn render(profiled: Profiled, palette: Palette) -> String {
    let profile = profiled.profile;
    let variants: Vec<String> = profile.runs.iter().map(|run| run.variant.name().into()).collect();
    let totals: Vec<Row> = (TOTALS.iter())
        .map(|&(label, total)| (profile.runs.iter().map(|run| grouped(total(run))).collect(), label.into()))
        .collect();
    let (shown, more) = top_sites(&profile.sites);
    let sites: Vec<Row> = (shown.iter())
        .map(|site| {
            let Located { file, source, span, .. } = profiled.locate(site.span);
            let at = source.position(span.start);
            let words = format!("{file}:{}:{}: `{}` {}", at.line, at.column, site.name, site.reason);
            (site.costs.iter().map(|cost| grouped(cost.cells)).collect(), words)
        })
        .collect();

    let width = |column: usize| {
        totals.iter().map(|(figures, _)| figures[column].len()).fold(variants[column].len(), usize::max)
    };
    let line = |figures: &[String], words: &str| {
        let columns = figures.iter().enumerate().map(|(column, figure)| format!("{figure:>0$}  ", width(column)));
        columns.collect::<String>() + &printable(words)
    };
    let table = |title: &str, rows: &[Row]| {
        let heading = format!("{}\n", palette.paint(Style::new().bold(), &line(&variants, title)));
        rows.iter().fold(heading, |text, (figures, words)| text + &line(figures, words) + "\n")
    };
    let ranking =
        if sites.is_empty() { "No variant copied anything.\n".into() } else { table("cells copied, by site", &sites) };
    format!("{}\n{ranking}{}", table("totals", &totals), more.map(|more| more + "\n").unwrap_or_default())
}
