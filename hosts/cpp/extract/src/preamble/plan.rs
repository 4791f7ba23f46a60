//! Chooses which units share which headers. It only guesses from their text, since every parse is checked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::standard::is_standard;
use crate::command::{Command, is_header};
use crate::tree::{Text, TokenKind};

/// Fewer units than this don't pay for a preamble.
const FEWEST_UNITS: usize = 3;

/// The standard headers of a preamble take about as long to parse as this many bytes of other headers.
const STANDARD_BYTES: usize = 900_000;

/// A smaller header saves less than is lost on the units that then can't use the preamble.
const FEWEST_BYTES: usize = 200_000;

/// What a preamble includes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SharedHeaders {
    /// What each unit begins by including. Like the others below, it is in quotes.
    pub(crate) leading: Option<String>,
    /// A unit need not include these.
    pub(crate) standard: BTreeSet<String>,
    /// It must include all of these.
    pub(crate) others: Vec<String>,
}

impl SharedHeaders {
    /// Itself, and then less for a unit that it doesn't suit.
    pub(crate) fn choices(&self) -> Vec<SharedHeaders> {
        let mut choices = vec![self.clone(), SharedHeaders { standard: self.standard.clone(), ..Default::default() }];
        choices.dedup();
        choices.retain(|choice| !choice.standard.is_empty());
        choices
    }

    pub(super) fn directives(&self) -> String {
        let standard = self.standard.iter().map(|name| format!("<{name}>"));
        let names = self.leading.iter().cloned().chain(standard).chain(self.others.iter().cloned());
        names.map(|name| format!("#include {name}\n")).collect()
    }
}

/// Gives groups of `commands`, by their indices, each with the headers to share. `system` are clang's own folders.
pub fn share_headers(commands: &[&Command], system: &[PathBuf]) -> Vec<(SharedHeaders, Vec<usize>)> {
    let mut alike = Vec::from_iter(
        (0..commands.len())
            .filter(|&it| !commands[it].is_c() && !is_header(&commands[it].file) && is_spellable(commands[it].path())),
    );
    let flags = |index: &usize| (&commands[*index].directory, &commands[*index].flags);
    alike.sort_by_key(flags);
    let (mut groups, mut texts) = (Vec::new(), FxHashMap::default());
    for members in alike.chunk_by(|one, other| flags(one) == flags(other)).filter(|it| it.len() >= FEWEST_UNITS) {
        let mut scan = Scan::new(commands[members[0]], system, &mut texts);
        let unit = |&index: &usize| (index, scan.source(commands[index]));
        let units = Vec::from_iter(members.iter().map(unit));
        scan.split(units, Vec::new(), &mut groups);
    }
    groups
}

fn is_spellable(path: &Path) -> bool {
    path.to_str().is_some_and(|path| !path.contains(['"', '\n', '\r']))
}

/// One `#include`.
struct Directive {
    name: String,
    is_quoted: bool,
    is_conditional: bool,
    /// Nothing comes before it in its file.
    is_first: bool,
}

/// What a file has, under any flags.
struct Outline {
    bytes: usize,
    has_code: bool,
    directives: Vec<Directive>,
}

type Texts = FxHashMap<PathBuf, Rc<Outline>>;

#[derive(Default)]
struct Header {
    bytes: usize,
    has_code: bool,
    /// How a preamble would name it.
    spelling: Option<String>,
    standard: Vec<String>,
    /// Each with whether it is under an `#if`.
    included: Vec<(usize, bool)>,
    /// The one of those that it begins with.
    first: Option<usize>,
}

/// The headers that one set of flags finds.
struct Scan<'s> {
    /// Each with whether it is a system folder.
    folders: Vec<(PathBuf, bool)>,
    texts: &'s mut Texts,
    searched: FxHashMap<String, Option<(PathBuf, bool)>>,
    indices: FxHashMap<PathBuf, usize>,
    headers: Vec<Header>,
}

impl<'s> Scan<'s> {
    fn new(command: &Command, system: &[PathBuf], texts: &'s mut Texts) -> Self {
        let mut folders = Vec::from_iter(command.search_path());
        folders.extend(system.iter().map(|folder| (folder.clone(), true)));
        // Clang ignores a `-I` that names a system folder.
        let system = Vec::from_iter(folders.iter().filter(|it| it.1).filter_map(|it| it.0.canonicalize().ok()));
        folders.retain(|(folder, is_system)| *is_system || !folder.canonicalize().is_ok_and(|it| system.contains(&it)));
        folders.sort_by_key(|&(_, is_system)| is_system);
        Scan { folders, texts, searched: FxHashMap::default(), indices: FxHashMap::default(), headers: Vec::new() }
    }

    fn search(&mut self, name: &str) -> Option<(PathBuf, bool)> {
        let mut candidates = self.folders.iter().map(|(folder, is_system)| (folder.join(name), *is_system));
        self.searched.entry(name.into()).or_insert_with(|| candidates.find(|(path, _)| path.is_file())).clone()
    }

    fn source(&mut self, command: &Command) -> usize {
        let (source, mut pending) = (self.headers.len(), vec![(self.headers.len(), command.path().to_owned(), false)]);
        self.headers.push(Header::default());
        while let Some((index, path, is_system)) = pending.pop() {
            let text = self.texts.entry(path.clone()).or_insert_with(|| Rc::new(outline_of(&path))).clone();
            (self.headers[index].bytes, self.headers[index].has_code) = (text.bytes, text.has_code);
            for Directive { name, is_quoted, is_conditional, is_first } in &text.directives {
                let beside = path.parent().filter(|_| *is_quoted).map(|folder| (folder.join(name), is_system));
                let beside = beside.filter(|(path, _)| path.is_file());
                let is_beside = beside.is_some();
                let Some((found, is_system)) = beside.or_else(|| self.search(name)) else { continue };
                if is_system && is_standard(name) {
                    self.headers[index].standard.push(name.clone());
                    continue;
                }
                // Names with `..` could otherwise give one file endless paths.
                let Ok(canonical) = found.canonicalize() else { continue };
                let included = *self.indices.entry(canonical).or_insert_with(|| {
                    // Clang takes a header for a system one by how it is found.
                    let spelling = match (is_beside, is_system) {
                        (false, _) => Some(format!("\"{name}\"")),
                        (true, false) => Some(format!("\"{}\"", found.display())),
                        (true, true) => None,
                    };
                    pending.push((self.headers.len(), found, is_system));
                    self.headers.push(Header { spelling, ..Header::default() });
                    self.headers.len() - 1
                });
                if *is_first {
                    self.headers[index].first = Some(included);
                }
                self.headers[index].included.push((included, *is_conditional));
            }
        }
        source
    }

    /// `roots` and all that they include, in the order that they end.
    fn closure(&self, roots: &[usize], with_conditional: bool) -> Vec<usize> {
        let (mut seen, mut ended) = (FxHashSet::default(), Vec::new());
        let mut pending = Vec::from_iter(roots.iter().rev().map(|&root| (root, false)));
        while let Some((index, is_end)) = pending.pop() {
            if is_end {
                ended.push(index);
            } else if seen.insert(index) {
                let included = self.headers[index].included.iter().filter(|&&(_, it)| with_conditional || !it);
                pending.extend([(index, true)].into_iter().chain(included.rev().map(|&(next, _)| (next, false))));
            }
        }
        ended
    }

    /// Sets apart the units that include some large header, for as long as that saves more than their preamble costs.
    /// Each unit is the index of its command with that of its source.
    fn split(&self, units: Vec<(usize, usize)>, chosen: Vec<usize>, groups: &mut Vec<(SharedHeaders, Vec<usize>)>) {
        if units.len() < FEWEST_UNITS {
            return;
        }
        let bytes = |headers: &[usize]| headers.iter().map(|&it| self.headers[it].bytes).sum::<usize>();
        let orders = Vec::from_iter(units.iter().map(|unit| self.closure(&[unit.1], false)));
        let shared = bytes(&self.closure(&chosen, false));
        let gain = |header: usize| {
            let mut together = self.closure(&[&chosen[..], &[header]].concat(), false);
            let added = Some(bytes(&together) - shared).filter(|&it| it >= FEWEST_BYTES)?;
            // A unit has to have their code in one run, and in this order.
            together.retain(|&it| self.headers[it].has_code);
            let members = FxHashSet::from_iter(&together);
            let suits = |order: &Vec<usize>| {
                let code = order.iter().filter(|&&it| self.headers[it].has_code).skip_while(|it| !members.contains(it));
                order.contains(&header) && code.take(together.len()).eq(&together)
            };
            let suited = Vec::from_iter(orders.iter().map(suits));
            let count = Some(suited.iter().filter(|&&suits| suits).count()).filter(|&it| it >= FEWEST_UNITS)?;
            let cost = if count < units.len() { STANDARD_BYTES + shared } else { 0 };
            Some((((count - 2) * added).checked_sub(cost)?, header, suited))
        };
        let candidates = BTreeSet::from_iter(orders.iter().flatten().copied());
        let candidates = candidates.into_iter().filter(|&it| self.headers[it].spelling.is_some());
        if let Some((_, header, suited)) = candidates.filter_map(gain).max() {
            let mut suited = suited.into_iter();
            let (with, without) = units.iter().partition(|_| suited.next() == Some(true));
            self.split(with, [&chosen[..], &[header]].concat(), groups);
            return self.split(without, chosen, groups);
        }
        let all = self.closure(&Vec::from_iter(units.iter().map(|unit| unit.1)), true);
        // An edit may add `<utility>`.
        let standard = all.iter().flat_map(|&it| self.headers[it].standard.clone()).chain(["utility".into()]).collect();
        let first_of = |&(_, source): &(usize, usize)| self.headers[source].first;
        let leading = first_of(&units[0]).filter(|&first| units.iter().all(|unit| first_of(unit) == Some(first)));
        let within = self.closure(leading.as_slice(), false);
        let leading = leading.filter(|_| chosen.iter().any(|it| within.contains(it)));
        let others = all.iter().filter(|it| chosen.contains(it) && !(leading.is_some() && within.contains(it)));
        let spelling = |&header: &usize| self.headers[header].spelling.clone();
        let (leading, others) = (leading.as_ref().and_then(spelling), others.filter_map(spelling).collect());
        groups.push((SharedHeaders { leading, standard, others }, units.iter().map(|unit| unit.0).collect()));
    }
}

fn outline_of(path: &Path) -> Outline {
    let text = Text::new(&path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default());
    let directives = text.tokens.iter().filter(|token| token.kind == TokenKind::Directive).filter_map(|token| {
        let operand = text.of(token)[1..].trim_start().strip_prefix("include")?.trim();
        let name = operand.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?.into();
        Some(Directive {
            name,
            is_quoted: operand.starts_with('"'),
            is_conditional: text.is_conditional(token.span.start),
            is_first: token.span == text.tokens[0].span,
        })
    });
    let has_code = text.tokens.iter().any(|token| token.kind != TokenKind::Directive);
    Outline { bytes: text.source.text().len(), has_code, directives: directives.collect() }
}
