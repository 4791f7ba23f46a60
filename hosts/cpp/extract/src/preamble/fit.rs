//! Whether a unit that was parsed through a preamble is the unit of the build.

use std::path::Path;

use clang_sys::CXCursor_InclusionDirective;
use rustc_hash::FxHashMap;

use super::hoisted::{Hoisted, Seen};
use super::lookup::AllNames;
use super::misfit::Misfit;
use super::names::Names;
use super::order::{Includes, Orders, Piece};
use super::standard::is_standard;
use super::words::{AllWords, Words, always_skipped};
use crate::tree::{Cursor, File, LibraryNames, Text, Unit};

struct Fit<'f> {
    unit: &'f Unit,
    hoisted: &'f Hoisted,
    includes: Includes,
    /// The files that aren't the preamble's. The source is the first.
    own: Vec<File>,
    /// How many directives name each file.
    mentions: FxHashMap<File, usize>,
}

/// Checks `unit`, whose made-up `main` file includes `source`, and narrows it to what the build has.
/// Gives the standard headers among that, which the unit then doesn't list.
pub(super) fn narrow(unit: &Unit, hoisted: &Hoisted, main: &Path, source: &Path) -> Result<Vec<Seen>, Misfit> {
    let (directives, mut top): (Vec<_>, Vec<_>) =
        unit.root().children().into_iter().partition(|it| it.is_preprocessing());
    let main = unit.file(main);
    let is_real = |it: &Cursor<'_>| it.location().is_none_or(|at| Some(at.file) != main);
    let own = Vec::from_iter(top.drain(hoisted.declarations..).filter(is_real));
    let mut fit =
        Fit { unit, hoisted, includes: hoisted.includes.clone(), own: Vec::new(), mentions: FxHashMap::default() };
    fit.add_files(source, directives.into_iter().filter(|it| it.kind() == CXCursor_InclusionDirective && is_real(it)))?;
    let source = hoisted.files.len();
    let order = |listed: &[usize]| fit.includes.order(&[&hoisted.prefix, listed, &[source]].concat());
    let orders = Orders::new(order(&[]), order(&hoisted.listed));
    fit.check_files(&orders)?;
    fit.check_meaning(&orders, &own)?;
    let (mut files, mut standard, mut library) = (vec![fit.own[0]], Vec::new(), LibraryNames::default());
    for index in orders.built.files().filter(|&index| index != source) {
        match hoisted.files.get(index) {
            Some(file) if fit.includes.files[index].is_standard => standard.push(file.clone()),
            Some(file) => files.push(unit.file(&file.path).ok_or_else(|| Misfit::File(file.path.clone()))?),
            None => files.push(fit.own[index - source]),
        }
        hoisted.library.get(index).into_iter().for_each(|names| library.add(names));
    }
    top.retain(|it| fit.includes.piece_at(it.location()).is_some_and(|piece| orders.built.has(piece.file)));
    unit.narrow(files, &[&top[..], &own].concat(), (top.len(), library));
    Ok(standard)
}

impl<'f> Fit<'f> {
    fn add_files(&mut self, source: &Path, directives: impl Iterator<Item = Cursor<'f>>) -> Result<(), Misfit> {
        let Fit { unit, hoisted, includes, own, mentions } = self;
        let first = hoisted.files.len();
        // A main file can't make itself a system header.
        let is_plain =
            |file| !unit.is_system(file) && memchr::memmem::find(unit.contents(file), b"system_header").is_none();
        let file = unit.file(source).filter(|&file| includes.index(file) == first && is_plain(file));
        own.push(file.ok_or_else(|| Misfit::File(source.into()))?);
        // The last directive of the project's own.
        let mut outermost = (first, 0);
        for directive in directives {
            let Some((at, file)) = directive.location().zip(directive.included_file()) else { continue };
            let (from, index, is_from_system) =
                (includes.index(at.file), includes.index(file), directive.is_in_system_header());
            let (in_standard, is_new) = (includes.files[from].is_standard, index == first + own.len());
            *mentions.entry(file).or_default() += 1;
            if is_new {
                own.push(file);
                is_from_system.then(|| file.note_system());
                includes.files[index].is_standard =
                    (in_standard || is_standard(&directive.name())) && unit.is_system(file);
            }
            // The orders have each file once, and a standard header as one piece.
            let is_again =
                from < first || includes.files[from].included.last().is_some_and(|&(last, _)| last >= at.offset);
            let is_listed = hoisted.listed.contains(&index) || hoisted.leading == Some(index);
            let is_repeated = index <= first && !unit.is_guarded(file) && (is_listed || !unit.is_system(file));
            let was_system = is_from_system && index < first && !unit.is_system(file);
            // A header looks for others beside the name that it was found by, which a link may change.
            let folder = |path: &Path| path.parent().and_then(|folder| folder.canonicalize().ok());
            let shared = hoisted.files.get(index).filter(|_| !includes.files[index].is_standard);
            let is_linked = shared.is_some_and(|shared| folder(&shared.path) != folder(&file.path()));
            if was_system
                || is_linked
                || (is_again && !is_from_system)
                || ((in_standard || is_repeated) && !includes.files[index].is_standard)
            {
                return Err(Misfit::File(file.path()));
            }
            if !is_from_system {
                outermost = (from, at.offset);
            }
            // What a library's header includes a second time counts from where the project's own text goes on.
            let (from, offset) = if is_again && !in_standard { outermost } else { (from, at.offset) };
            if is_new || index < first || !is_again {
                includes.files[from].included.push((offset, index));
            }
        }
        Ok(())
    }

    fn check_files(&self, orders: &Orders) -> Result<(), Misfit> {
        let (Hoisted { files, repeated, leading, .. }, nodes) = (self.hoisted, &self.includes.files);
        if let Some(leading) = *leading {
            let start = Text::new(self.unit.contents(self.own[0])).tokens.first().map(|token| token.span.start);
            if nodes[files.len()].included.first().copied() != start.zip(Some(leading)) {
                return Err(Misfit::File(files[leading].path.clone()));
            }
        }
        let is_shared = |index: &usize| *index < files.len() && !nodes[*index].is_standard;
        let [built, parsed] = [&orders.built, &orders.hoisted].map(|order| order.files().filter(is_shared));
        let is_shuffled = repeated.keys().any(is_shared) && !built.eq(parsed);
        let missing = (0..files.len()).filter(is_shared).find(|&index| is_shuffled || !orders.built.has(index));
        missing.map_or(Ok(()), |index| Err(Misfit::File(files[index].path.clone())))
    }

    /// `top` are the declarations that follow the preamble.
    fn check_meaning(&self, orders: &Orders, top: &[Cursor<'_>]) -> Result<(), Misfit> {
        let Fit { unit, hoisted, includes, own, mentions } = self;
        let (first, mut words, (_, skipped)) =
            (hoisted.files.len(), Words::default(), unit.skipped_parts(hoisted.skipped));
        for (index, &file) in (first..).zip(own).filter(|&(index, _)| !includes.files[index].is_standard) {
            let readings = mentions.get(&file).filter(|_| !unit.is_guarded(file)).map_or(1, |&count| count);
            let text = Text::new(&unit.bytes(file));
            words.add(includes, index, &text, &always_skipped(&text, skipped.get(&file), readings));
        }
        // Code that is passed may know nothing of what passes it, and the shared headers keep their order.
        let is_shared = |piece: &&Piece| {
            piece.file < first && !includes.is_standard(**piece) && hoisted.words.with_code.contains(piece)
        };
        let [built, parsed] =
            [&orders.built, &orders.hoisted].map(|order| order.pieces[orders.unmoved..].iter().filter(is_shared));
        let times = Vec::from_iter(built.clone().map(|&piece| orders.built.time(piece)));
        let is_among = |piece: &Piece| {
            times
                .first()
                .zip(times.last())
                .is_some_and(|(first, last)| (first..last).contains(&&orders.built.time(*piece)))
        };
        if !built.eq(parsed) || words.with_code.iter().any(is_among) {
            return Err(Misfit::Interleaved);
        }
        let (words, names) = (AllWords { hoisted: &hoisted.words, own: &words }, Names::of(top, includes, first));
        let names = AllNames { hoisted: &hoisted.names, own: &names, words: &words, includes, orders };
        let changed = words
            .revealing(includes)
            .or_else(|| words.pasted(orders))
            .or_else(|| words.changed_macro(includes, orders));
        let changed = changed.or_else(|| names.gained()).or_else(|| names.probed()).or_else(|| names.passed());
        if let Some(word) = changed.or_else(|| names.unreported()) {
            return Err(Misfit::Word(word.into()));
        }
        let path =
            |file: usize| hoisted.files.get(file).map_or_else(|| own[file - first].path(), |seen| seen.path.clone());
        let start = words.passed_pragma(includes, orders).or_else(|| names.enclosure());
        start.map_or(Ok(()), |piece| Err(Misfit::Enclosed(path(piece.file))))
    }
}
