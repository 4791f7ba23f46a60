//! A C++ profile for people: as text, and as the page.

use anstyle::Style;
use indicatif::BinaryBytes;
use maud::html;
use sysm_base::Cost;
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
                "An allocation is one request for heap memory, and its bytes are what it asked for. It counts as a copy "
                "if a copy constructor or a copy assignment made it. Making a new value or growing a container is no copy."
            }
        };
        let lines = shown.iter().map(|site| self.hot_line(site)).collect();
        let name = self.program.rsplit('/').next().unwrap_or_default();
        Page { name, lead: self.lead(), caveats: self.caveats, lines, more, details }.render()
    }

    fn lead(&self) -> Vec<String> {
        let Measurement { total, elsewhere, .. } = *self.measurement;
        let shares = |part: Cost| (percent(part.allocations, total.allocations), percent(part.bytes, total.bytes));
        let (copies, all) = (shares(self.measurement.copies()), total.in_words());
        let savings = Mode::ALL.map(|mode| (mode, self.measurement.saving(mode)));
        let best = savings.iter().map(|&(_, saving)| saving).max_by_key(|saving| saving.count()).unwrap_or_default();
        let mut sentences = vec![
            format!("Copies are {} of this run's {all}, and sysm can remove {}.", copies.0, shares(best).0),
            format!(
                "They are {} of its {}, and sysm can remove {}.",
                copies.1,
                BinaryBytes(total.bytes),
                shares(best).1
            ),
        ];
        let mut most = Cost::default();
        for (mode, saving) in savings {
            if saving.count() > most.count() {
                sentences.push(format!("`sysm {}` saves {}.", mode.command(), self.cost(saving)));
                most = saving;
            }
        }
        if elsewhere.allocations > 0 {
            sentences.push(format!("Copies outside the given files make {}.", self.cost(elsewhere)));
        }
        sentences
    }

    fn cost(&self, cost: Cost) -> String {
        let share = percent(cost.allocations, self.measurement.total.allocations);
        format!("{} ({share}), {}", cost.in_words(), BinaryBytes(cost.bytes))
    }

    fn hot_line(&self, site: &CostlyCopy) -> HotLine<'_> {
        let (file, fix) = (&self.files[site.file], site.fixes.first());
        let mut advice = site.advice.clone();
        if let Some(fix) = fix.filter(|fix| fix.saving != site.cost) {
            advice += &format!(". That saves {}, since some callers need a copy", grouped(fix.saving.allocations));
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
            share: site.cost.allocations as f64 / self.measurement.total.allocations as f64,
            command: fix.map(|fix| fix.mode.command()),
            advice,
        }
    }
}
