//! Adds up what each copy is charged.

use std::collections::BTreeMap;

use sysm_base::{Cost, Metric};

use crate::charge::{Cause, Charger, StackCopy};
use crate::fixes::Fixer;
use crate::lines::Line;
use crate::measurement::{Charge, CopyId, Measurement};

const SHARED: &str =
    "several such copies have one line in the debug information and can't be told apart, so each has an equal share";
const MIXED: &str = "this statement may also make a new value, which can't be told apart from the copy";

pub(super) struct Ledger<'l> {
    charger: &'l Charger<'l>,
    pub measurement: Measurement,
    causes: BTreeMap<Cause, Charge>,
    /// The instructions that destroy objects, by their line and their class.
    pub destructions: BTreeMap<(Line, &'l str), f64>,
}

impl<'l> Ledger<'l> {
    pub fn new(charger: &'l Charger<'l>, metric: Metric) -> Self {
        let measurement = Measurement { metric, ..Measurement::default() };
        Ledger { charger, measurement, causes: BTreeMap::new(), destructions: BTreeMap::new() }
    }

    /// `callers` are the project's lines around the copy, outermost first.
    pub fn charge(&mut self, callers: &[Line], copy: &StackCopy<'_>, cost: Cost, doubt: Option<&'static str>) {
        let Some((&line, outer)) = callers.split_last() else {
            self.measurement.elsewhere += cost;
            return;
        };
        let (cause, is_in_callee) = self.charger.cause(line, copy);
        let charge = self.causes.entry(cause).or_default();
        charge.cost += cost;
        if self.charger.is_shifted(if is_in_callee { callers } else { outer }) {
            charge.shifted += cost;
        }
        let is_mixed = copy.is_guess && self.charger.may_make_values(line, copy);
        charge.doubt = is_mixed.then_some(MIXED).or(charge.doubt).or(doubt);
    }

    pub fn close(self) -> Measurement {
        let Ledger { charger, mut measurement, mut causes, destructions } = self;
        causes.retain(|_, charge| charge.cost.count() > 0);
        let metric = measurement.metric;
        let (fixer, mut written) = (Fixer::new(charger.files), BTreeMap::<CopyId, Charge>::new());
        for (cause, charge) in causes {
            match cause {
                Cause::Unwritten((file, line), within) => {
                    measurement.sites.push(fixer.unwritten(file, line, &within, charge))
                }
                // `misplaced` is the first sort key, so causes with none are already in `written`.
                Cause::Written { misplaced, mut copies } => {
                    copies.extend(misplaced.iter().filter(|copy| !written.contains_key(copy)));
                    share_out(charge, if copies.is_empty() { &misplaced } else { &copies }, &mut written);
                }
            }
        }
        add_destructions(charger, destructions, &mut written);
        measurement.sites.extend(written.into_iter().map(|(copy, charge)| fixer.written(copy, charge)));
        measurement.sites.sort_by_key(|site| (std::cmp::Reverse(metric.of(site.cost)), site.file, site.span));
        measurement
    }
}

/// One of `count` equal parts, which add up to the whole.
pub(super) fn share(cost: Cost, index: u64, count: u64) -> Cost {
    cost.map(|whole| whole / count + u64::from(index < whole % count))
}

fn share_out(charge: Charge, copies: &[CopyId], written: &mut BTreeMap<CopyId, Charge>) {
    let count = (copies.len() as u64).min(charge.cost.count());
    for (&copy, index) in copies.iter().zip(0..count) {
        let own = written.entry(copy).or_default();
        own.cost += share(charge.cost, index, count);
        own.shifted += share(charge.shifted, index, count);
        own.doubt = own.doubt.or(charge.doubt).or((copies.len() > 1).then_some(SHARED));
    }
}

/// Other objects of a class may end along with a copy, so none is charged more for that than for being made.
fn add_destructions(charger: &Charger<'_>, all: BTreeMap<(Line, &str), f64>, written: &mut BTreeMap<CopyId, Charge>) {
    let mut shares = BTreeMap::<CopyId, f64>::new();
    for ((line, class), instructions) in all {
        let copies = charger.ending_on(line, class);
        let made = copies.iter().filter_map(|copy| Some((*copy, written.get(copy)?.cost.instructions as f64)));
        let sum: f64 = made.clone().map(|(_, cost)| cost).sum();
        made.for_each(|(copy, cost)| *shares.entry(copy).or_default() += instructions * cost / sum);
    }
    for (copy, share) in shares {
        written.entry(copy).and_modify(|it| it.cost.instructions += it.cost.instructions.min(share as u64));
    }
}
