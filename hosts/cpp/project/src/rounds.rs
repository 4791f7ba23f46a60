//! From linked units to confirmed edits.
//!
//! A change to a signature can allow further edits, so with those the edited project is read again, in memory, until a
//! round finds nothing. Each round is proved on the text that the one before it left.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use sysm_base::progress::{Progress, Stage};
use sysm_base::{Edit, Reason, Severity, Span, apply_edits};
use sysm_facts::{Memo, Premises, Program};
use sysm_loans::Analysis;
use sysm_theories::Checker;

use crate::confirm::Confirmation;
use crate::error::Error;
use crate::history::History;
use crate::kept::Kept;
use crate::key::Key;
use crate::link::unread::{self, Coverage};
use crate::link::{File, Known, Linked};
use crate::options::{Options, Task};
use crate::propose::{Decider, Prover, Signatures, add_member_edits};
use crate::read::Reader;
use crate::report::inventory::Inventory;
use crate::report::{CopySite, FileResult, Results};
use crate::texts::Texts;
use crate::unit::Unit;

/// Real projects take three or four.
const MOST_ROUNDS: usize = 10;

#[derive(Debug, Default)]
pub(super) struct Settled {
    pub results: Results,
    /// The units whose edits the compiler gave no answer on, each with the reason.
    pub unconfirmed: Vec<(PathBuf, String)>,
    /// A hash of all that they depend on, if there is a cache.
    pub key: Option<Key>,
    /// The program, if it was to be kept, until drafts take it.
    pub kept: Mutex<Option<Kept>>,
}

/// A site, by its file and the offset of its name.
pub type SitePlace = (PathBuf, u32);

pub(super) struct Rounds<'r> {
    reader: &'r Reader,
    options: &'r Options,
    coverage: &'r Coverage,
    /// Each file that is reported on, with what keeps it from being edited.
    vetoes: &'r BTreeMap<&'r Path, Option<Reason>>,
    progress: &'r dyn Progress,
    memo: Memo,
    /// The files that aren't as on the disk.
    texts: Texts,
    histories: BTreeMap<PathBuf, History>,
    /// The sites whose edits the compiler has refused, by their original offsets.
    refused: BTreeMap<SitePlace, Reason>,
    /// The only sites that may be edited.
    only: Option<&'r BTreeSet<SitePlace>>,
    /// Each round numbers its groups from 0, and these many are taken.
    earlier_groups: usize,
    pub keeps_program: bool,
}

/// What one round found, and the units as they are with its edits.
struct Round {
    settled: Settled,
    refused: Vec<(PathBuf, u32, Reason)>,
    edits: BTreeMap<PathBuf, Rewritten>,
    units: Vec<Unit>,
}

/// A file's new text, and its edits with the offsets of their sites.
type Rewritten = (Vec<u8>, Vec<(Edit, u32)>);

impl<'r> Rounds<'r> {
    pub fn new(
        reader: &'r Reader,
        coverage: &'r Coverage,
        vetoes: &'r BTreeMap<&'r Path, Option<Reason>>,
        progress: &'r dyn Progress,
        memo: Memo,
    ) -> Self {
        let (histories, refused) = Default::default();
        let (options, texts) = (&*reader.options, reader.unsaved.clone());
        Rounds {
            reader,
            options,
            coverage,
            vetoes,
            progress,
            memo,
            texts,
            histories,
            refused,
            only: options.only.as_ref(),
            earlier_groups: 0,
            keeps_program: false,
        }
    }

    pub fn restricted_to(self, only: &'r BTreeSet<SitePlace>) -> Self {
        Rounds { only: Some(only), ..self }
    }

    pub fn run(mut self, units: &[&Unit]) -> Result<Settled, Error> {
        let mut round = self.round(units)?;
        if !self.options.repeats() {
            return Ok(round.settled);
        }
        let mut settled = Settled { results: round.settled.results.clone(), ..Settled::default() };
        for count in 1.. {
            let is_last = (round.edits.is_empty() && round.refused.is_empty()) || count == MOST_ROUNDS;
            if is_last {
                self.note_gained_copies(&round.settled.results, &mut settled.results);
            }
            let units = self.record(round, &mut settled);
            if is_last || !settled.unconfirmed.is_empty() {
                break;
            }
            round = self.round(&Vec::from_iter(&units))?;
        }
        for (path, history) in &self.histories {
            let result = settled.results.entry(path.clone()).or_default();
            result.copies.iter_mut().for_each(|(&offset, copy)| copy.set_edits(history.of_site(offset)));
            // The history has it already.
            result.omits_include = true;
        }
        Ok(settled)
    }

    fn original(&self, path: &Path, offset: u32) -> u32 {
        self.histories.get(path).map_or(offset, |history| history.original(offset))
    }

    /// Tells a profile where the edits leave a copy that wasn't there, such as at the callers of a getter.
    fn note_gained_copies(&self, last: &Results, first: &mut Results) {
        for (path, result) in first {
            if let Some(edited) = last.get(path) {
                result.inventory.note_gains(&edited.inventory, |offset| self.original(path, offset));
            }
        }
    }

    /// Adds a round to what has been settled, in terms of the original texts.
    fn record(&mut self, round: Round, settled: &mut Settled) -> Vec<Unit> {
        settled.unconfirmed.extend(round.settled.unconfirmed);
        for (path, offset, reason) in round.refused {
            let offset = self.original(&path, offset);
            self.refused.insert((path, offset), reason);
        }
        let first_group = self.earlier_groups;
        for (path, (text, edits)) in round.edits {
            let result = settled.results.entry(path.clone()).or_default();
            for copy in round.settled.results[&path].copies.values().filter(|copy| copy.is_edited()) {
                let span =
                    Span::new(self.original(&path, copy.span.start), self.original(&path, copy.span.end - 1) + 1);
                result.declined.remove(&span.start);
                let group = copy.group.map(|group| first_group + group);
                self.earlier_groups = self.earlier_groups.max(group.map_or(0, |group| group + 1));
                if result.copies.get(&span.start).is_none_or(|known| !known.is_edited()) {
                    result
                        .copies
                        .insert(span.start, CopySite { span, group, chain: Vec::new(), copied: None, ..copy.clone() });
                }
            }
            let edits = edits.into_iter().map(|(edit, site)| (edit, self.original(&path, site))).collect();
            self.histories.entry(path.clone()).or_default().add(edits);
            self.texts.insert(path, text);
        }
        round.units
    }

    /// Why the site at `offset` may not be edited, whatever the analysis finds.
    fn ban(&self, path: &Path, offset: u32) -> Option<Reason> {
        let is_given = self.only.is_none_or(|only| only.contains(&(path.to_owned(), self.original(path, offset))));
        if !is_given {
            return Some(Reason::NotGiven);
        }
        match self.vetoes.get(path) {
            None => Some(Reason::NotGiven),
            Some(&Some(veto)) => Some(veto),
            Some(None) => self.refused.get(&(path.to_owned(), self.original(path, offset))).copied(),
        }
    }

    fn link<'u>(&self, units: &[&'u Unit]) -> Result<Linked<'u>, Error> {
        let (options, is_complete) = (self.options, self.coverage.is_complete);
        let premises = Premises {
            is_complete,
            distrusts_libraries: options.distrusts_libraries,
            is_closed: is_complete && options.signatures,
            accepted: options.doubts(),
        };
        let mut linked = Linked::onto(Program::new(premises, self.memo.clone()), Known::default());
        linked.extend(self.reader, units, |path| self.vetoes.contains_key(path), &self.texts, options.signatures)?;
        // A use after a move is a mistake in the build that was read, whatever the others do.
        if options.task != Task::Check {
            sysm_cpp_extract::add_unread_users(&mut linked.program, options.signatures);
            let traits = unread::traits(&linked, &self.coverage.unbuilt, &self.texts)?;
            linked.program.add_traits(traits);
        }
        Ok(linked)
    }

    /// Links and solves, and decides nothing.
    pub fn solve(&self, units: &[&Unit]) -> Result<Kept, Error> {
        let linked = self.link(units)?;
        let analysis = Analysis::of(&linked.program).suspend();
        Ok(Kept::new(linked, analysis))
    }

    /// The verdicts on each file, before the compiler has seen them.
    fn propose(&self, linked: &Linked<'_>, prover: Prover<'_>, signatures: Option<&Signatures<'_>>) -> Results {
        let decider = Decider { prover, options: self.options, is_whole_program: self.coverage.is_whole_program };
        let decide = |(&path, file): (&&Path, &File)| {
            let mut result = decider.file(file, signatures.map(|signatures| signatures.rulings(linked, file)));
            result.omits_include |= linked.program.has_any(sysm_cpp_extract::Skimmed::enclosure(path).as_slice());
            for (&offset, copy) in result.copies.iter_mut().filter(|(_, copy)| copy.is_edited()) {
                if let Some(reason) = self.ban(path, offset) {
                    copy.keep(reason);
                }
            }
            self.progress.advance();
            (path.to_owned(), result)
        };
        linked.files.par_iter().map(decide).collect()
    }

    fn round(&self, units: &[&Unit]) -> Result<Round, Error> {
        let Rounds { options, vetoes, progress, .. } = *self;
        progress.begin(Stage::Proving, vetoes.len());
        let whole = self.link(units)?;
        self.reader.worker.check_not_cancelled()?;
        let (linked, program, task) = (&whole, &whole.program, options.task);
        let analysis = Analysis::of(program);
        self.reader.worker.check_not_cancelled()?;
        let checker = (options.verify && task != Task::Check).then(|| Checker::new(program, &analysis.certificate));
        let prover = Prover { analysis: &analysis, checker: checker.as_ref() };
        let signatures =
            options.signatures.then(|| Signatures::choose(linked, &prover, &|path, at| self.ban(path, at)));
        let mut results = self.propose(linked, prover, signatures.as_ref());
        if task == Task::Profile {
            for (path, inventory) in Inventory::of_each_file(linked) {
                results.entry(path.to_owned()).or_default().inventory = inventory;
            }
        }
        let mut confirmation = Confirmation::new(self.reader, linked, signatures.as_ref(), progress);
        if let Some(signatures) = &signatures {
            signatures.add_edits(linked, &mut results);
            if !results.values().any(FileResult::has_edits) {
                add_member_edits(linked, &|path, at| self.ban(path, at), &mut results);
            }
            // Nothing is written to a file with an alarm, so no edit elsewhere may count on one there.
            let has_alarm =
                |result: &FileResult| result.findings.iter().any(|it| it.code.severity() == Severity::Error);
            let alarmed = results.iter().filter(|(_, result)| has_alarm(result));
            let alarmed = alarmed
                .flat_map(|(path, result)| result.copies.keys().map(|&at| (path.clone(), at, Reason::UseAfterMove)));
            confirmation.reject(Vec::from_iter(alarmed), &mut results);
        }
        // An explanation reports references even where they aren't asked for.
        let unasked = (task == Task::Explain && !options.refs).then(|| results.clone());
        confirmation.run(&mut results);
        if let Some(mut moves) = unasked {
            moves.values_mut().for_each(|result| result.copies.retain(|_, copy| !copy.is_variable()));
            confirmation.run(&mut moves);
            results.values_mut().zip(moves.into_values()).for_each(|(result, moves)| result.make_only(moves));
        }
        let (mut edits, mut next) = (BTreeMap::new(), Vec::new());
        if options.repeats() {
            next = confirmation.edited_units(units, &mut results);
            for (path, result) in results.iter().filter(|(_, result)| result.has_edits()) {
                let (source, bytes) = linked.files[&**path].text.as_ref().ok_or_else(|| Error::NotRead.at(path))?;
                let own = result.edits_by_site(source);
                edits.insert(path.clone(), (apply_edits(bytes, own.iter().map(|(edit, _)| edit)), own));
            }
        }
        let (unconfirmed, refused) = confirmation.finish();
        drop((signatures, checker));
        let analysis = self.keeps_program.then(|| analysis.suspend());
        let kept = analysis.map(|analysis| Kept::new(whole, analysis)).into();
        Ok(Round { settled: Settled { results, unconfirmed, key: None, kept }, refused, edits, units: next })
    }
}
