//! What `sysm tune` did, as Markdown for a pull request.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use sysm_base::counted;
use sysm_cpp::tune::{Commands, Fate, Tuned, TunedEdit};

use crate::console::{grouped, printable};
use crate::hosts::profile::wording::percent;

const TESTED: &str = "A *tested* edit rests on a doubt that was accepted. This run exercised it, which doesn't show \
                      that it is right for other inputs, so review it.";

pub(super) fn report(tuned: &Tuned, commands: Commands<'_>) -> String {
    let (mut kept, dropped): (Vec<_>, Vec<_>) = tuned.edits.iter().partition(|edit| edit.fate.is_kept());
    kept.sort_by_key(|edit| Reverse(if let Fate::Pays(saving) = edit.fate { saving } else { 0 }));
    let run = code(commands.run);
    let lead = match commands.test {
        _ if kept.is_empty() => format!("No edit measurably speeds up {run}, so none was made."),
        Some(test) => format!("With these edits, {run} prints the same and {} passes.", code(test)),
        None => format!("With these edits, {run} prints the same."),
    };
    let mut parts = vec![lead, totals(tuned)];
    parts.extend((!kept.is_empty()).then(|| edits(&kept, tuned.before.instructions)));
    parts.extend(kept.iter().any(|edit| edit.is_doubtful).then(|| TESTED.into()));
    parts.extend((!dropped.is_empty()).then(|| left_out(&dropped, tuned.before.instructions)));
    parts.join("\n\n") + "\n"
}

fn row(cells: &[&str]) -> String {
    format!("\n| {} |", Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | "))
}

fn totals(Tuned { before, after, .. }: &Tuned) -> String {
    let counts =
        |name, before: u64, after: u64| row(&[name, &grouped(before), &grouped(after), &change(before, after)]);
    let time = |time: Duration| {
        if time.as_secs() > 0 { format!("{time:.2?}") } else { format!("{:.1} ms", time.as_secs_f64() * 1e3) }
    };
    let [first, last] = [before, after].map(|figures| figures.time.shortest.as_micros() as u64);
    let is_noise = before.time.shortest.max(after.time.shortest) <= before.time.median.min(after.time.median);
    let speed = change(first, last) + if is_noise && first != last { ", within noise" } else { "" };
    [
        "| | Before | After | Change |\n|---|--:|--:|--:|".into(),
        counts("Instructions", before.instructions, after.instructions),
        counts("Allocations", before.allocations, after.allocations),
        row(&["Run time", &time(before.time.shortest), &time(after.time.shortest), &speed]),
    ]
    .concat()
}

fn change(before: u64, after: u64) -> String {
    format!("{:+.1}%", 100.0 * (after as f64 - before as f64) / before.max(1) as f64).replace("+0.0", "0.0")
}

fn edits(kept: &[&TunedEdit], total: u64) -> String {
    let rows = kept.iter().map(|edit| {
        let saving =
            if let Fate::Pays(saving) = edit.fate { percent(saving, total) } else { "another needs it".into() };
        row(&[&code(&edit.place), &prose(&edit.message), &saving, if edit.is_doubtful { "tested" } else { "proved" }])
    });
    format!("| Place | Edit | Saves about | Evidence |\n|---|---|--:|---|{}", String::from_iter(rows))
}

/// Names each edit that did harm, and counts the others.
fn left_out(dropped: &[&TunedEdit], total: u64) -> String {
    let (mut lines, mut counts) = (vec!["Left out:\n".to_owned()], BTreeMap::<&str, usize>::new());
    for TunedEdit { place, fate, .. } in dropped {
        let why = match fate {
            Fate::Slower(added) => Err(format!("it made the run slower, by {}", percent(*added, total))),
            Fate::Breaks(fault) => Err(format!("with it, {fault}")),
            Fate::Cold => Ok("in code that ran little or never"),
            Fate::Unexercised => Ok("with a doubt, in code that the run didn't exercise"),
            Fate::Dependent => Ok("that can't be made without another that is left out"),
            Fate::Undecided => Ok("still undecided at the limit of `--max-builds`"),
            Fate::NoGain | Fate::Pays(_) | Fate::Needed => Ok("that saved too little to measure"),
        };
        match why {
            Ok(kind) => *counts.entry(kind).or_default() += 1,
            Err(harm) => lines.push(format!("- {}: {harm}.", code(place))),
        }
    }
    lines.extend(counts.into_iter().map(|(kind, count)| format!("- {} {kind}.", counted(count, "edit"))));
    lines.join("\n")
}

/// `text` as a code span, whatever backticks it has.
fn code(text: &str) -> String {
    let fence = "`".repeat(1 + text.split(|it| it != '`').map(str::len).max().unwrap_or_default());
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

/// A message, in which only what it has in backticks is markup.
fn prose(message: &str) -> String {
    let escaped = |it: char| if "\\<>[]*_&~".contains(it) { format!("\\{it}") } else { it.into() };
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { code(part) } else { printable(part).chars().map(escaped).collect() }
    };
    message.split('`').enumerate().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_commands_stay_text() {
        assert_eq!(row(&[&code("a | `b`\n"), &prose("<b> `x<y>` *")]), "\n| `` a \\| `b`␊ `` | \\<b\\> `x<y>` \\* |");
    }
}
