//! A C++ profile for people: as text, and as the page.

use anstyle::Style;
use indicatif::BinaryBytes;
use maud::html;
use sysm_base::{Cost, Metric};
use sysm_cpp_profile::{CostlyCopy, Measurement, Mode, ProfiledFile};

use crate::console::{Palette, grouped, printable};
use crate::hosts::profile::page::{HotLine, Page, excerpt};
use crate::hosts::profile::wording::{percent, top_sites};

pub(super) struct CppReport<'r> {
    pub program: &'r str,
    pub measurement: &'r Measurement,
    pub files: &'r [ProfiledFile],
    pub caveats: &'r [String],
}

impl CppReport<'_> {
    pub fn text(&self, palette: Palette) -> String {
        let mut text: String = self.lead().iter().map(|sentence| format!("{sentence}\n")).collect();
        let (shown, more) = top_sites(&self.measurement.sites);
        for line in shown.iter().map(|site| self.hot_line(site)) {
            let heading = format!("{}: {}", printable(&line.place), line.cost);
            let verdict = line.command.map_or("stays".into(), |command| format!("sysm {command}"));
            let (code, advice) = (excerpt(line.source, line.span).concat(), printable(&line.advice));
            text +=
                &format!("\n{}\n    {code}\n    {verdict}: {advice}\n", palette.paint(Style::new().bold(), &heading));
        }
        text + &more.map(|more| format!("\n{more}\n")).unwrap_or_default()
    }

    pub fn page(&self) -> String {
        let (shown, more) = top_sites(&self.measurement.sites);
        let details = html! {
            h2 { "What is counted" }
            p.aside {
                @if self.counts_instructions() {
                    "An instruction counts as a copy's if a copy constructor or a copy assignment ran it, inlined or not. "
                    "So does destroying a copy that is a variable or an argument. "
                } @else {
                    "An allocation is one request for heap memory, and its bytes are what it asked for. It counts as a copy "
                    "if a copy constructor or a copy assignment made it. "
                }
                "Making a new value or growing a container is no copy."
            }
        };
        let lines = shown.iter().map(|site| self.hot_line(site)).collect();
        let name = self.program.rsplit('/').next().unwrap_or_default();
        let title = if self.counts_instructions() { "Instruction profile" } else { "Memory profile" };
        Page { title, name, lead: self.lead(), caveats: self.caveats, lines, more, details }.render()
    }

    fn counts_instructions(&self) -> bool {
        self.measurement.metric == Metric::Instructions
    }

    fn lead(&self) -> Vec<String> {
        let Measurement { total, elsewhere, cut, metric, .. } = *self.measurement;
        let savings = Mode::ALL.map(|mode| (mode, self.measurement.saving(mode)));
        let best = savings.iter().map(|&(_, saving)| saving).max_by_key(|&it| metric.of(it)).unwrap_or_default();
        let shares = |of: fn(Cost) -> u64| [self.measurement.copies(), best].map(|part| percent(of(part), of(total)));
        let ([copies, removable], all) = (shares(Cost::count), total.in_words());
        let mut sentences = vec![format!("Copies are {copies} of this run's {all}, and sysm can remove {removable}.")];
        if !self.counts_instructions() {
            let ([copies, removable], all) = (shares(|cost| cost.bytes), BinaryBytes(total.bytes));
            sentences.push(format!("They are {copies} of its {all}, and sysm can remove {removable}."));
        }
        let mut most = 0;
        for (mode, saving) in savings {
            if metric.of(saving) > most {
                sentences.push(format!("`sysm {}` saves {}.", mode.command(), self.cost(saving)));
                most = metric.of(saving);
            }
        }
        if elsewhere.count() > 0 {
            sentences.push(format!("Copies outside the given files make {}.", self.cost(elsewhere)));
        }
        if cut.count() > 0 {
            let cost = self.cost(cut);
            sentences.push(format!(
                "Copies deeper than heaptrack's 64 frames make {cost}; `--cost instructions` has no such limit."
            ));
        }
        sentences
    }

    fn cost(&self, cost: Cost) -> String {
        let counted = format!("{} ({})", cost.in_words(), percent(cost.count(), self.measurement.total.count()));
        if self.counts_instructions() { counted } else { format!("{counted}, {}", BinaryBytes(cost.bytes)) }
    }

    fn hot_line(&self, site: &CostlyCopy) -> HotLine<'_> {
        let (file, fix) = (&self.files[site.file], site.fixes.first());
        let (mut advice, &Measurement { metric, total, .. }) = (site.advice.clone(), self.measurement);
        if let Some(fix) = fix.filter(|fix| fix.saving != site.cost) {
            advice += &format!(". That saves {}, since some callers need a copy", grouped(fix.saving.count()));
        }
        if let Some(doubt) = site.doubt {
            advice += &format!(". The count is an estimate: {doubt}");
        }
        HotLine {
            place: format!("{}:{}", file.name, file.source().line(site.span.start)),
            link: None,
            source: file.source(),
            span: site.span,
            cost: self.cost(site.cost),
            share: metric.of(site.cost) as f64 / metric.of(total) as f64,
            command: fix.map(|fix| fix.mode.command()),
            advice,
        }
    }
}
