//! One translation unit, from its command to its facts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_base::{Pragmas, Source, Span, fingerprint};
use sysm_models::Models;

use crate::Command;
use crate::body::BodyText;
use crate::describe::{Context, Work, describe};
use crate::eligible::{Eligibility, Options, dangling_references, tolerates_dangling};
use crate::notes::Notes;
use crate::tree::parse::{MissingLibclang, ParseError};
use crate::tree::text::Text;
use crate::tree::{Cursor, File, Tree, Unit, parse};

/// The most errors whose locations are kept.
const MAX_ERRORS: usize = 1000;

/// What to read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// How the translation unit is compiled.
    pub command: Command,
    /// With `only_moving`, the only files that are wanted besides the main one, by their canonical paths.
    pub headers: BTreeSet<PathBuf>,
    /// Files to read from memory instead of the disk.
    pub unsaved: Vec<(PathBuf, Vec<u8>)>,
    /// Leaves out the functions that move nothing, which can have no use after a move.
    pub only_moving: bool,
    /// Adds a site for each variable that might be declared `const&`.
    pub refs: bool,
    /// The texts of model files, besides the built-in ones.
    pub models: Vec<String>,
    /// Also describes what a change to a function's signature would reach.
    pub signatures: bool,
    pub parse: Parse,
    /// Describes only the main file's functions, less those with a skipped body, and the instantiations that they need.
    pub only_main_file: bool,
    /// The text has edits on trial, which have to compile with its asserts.
    pub is_edited: bool,
}

/// How a unit is parsed. The facts are the same either way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Parse {
    Once,
    /// The headers that its main file begins by including stay parsed for the next request, which has the same command.
    Again,
}

impl Request {
    /// All the facts of the unit.
    pub fn new(command: Command) -> Self {
        Request {
            command,
            headers: BTreeSet::new(),
            unsaved: Vec::new(),
            only_moving: false,
            refs: true,
            models: Vec::new(),
            signatures: false,
            parse: Parse::Once,
            only_main_file: false,
            is_edited: false,
        }
    }
}

/// Why a translation unit wasn't read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Failure {
    /// One line.
    pub reason: String,
    /// The wanted files that it includes, as far as the compiler got.
    pub includes: Vec<PathBuf>,
    /// The file and the offset of each compiler error, and of its notes.
    pub errors: Vec<(PathBuf, u32)>,
    /// Whether it certainly includes no other wanted file. That isn't known after a crash or a missing header.
    pub has_all_includes: bool,
    /// Whether it took longer than it was allowed.
    pub is_timeout: bool,
    /// What the compiler read.
    pub inputs: Vec<Input>,
}

/// A file that the compiler read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    /// The absolute path by which it was found.
    pub path: PathBuf,
    pub fingerprint: u64,
    pub is_system: bool,
}

impl Failure {
    pub fn new(reason: impl ToString) -> Self {
        Failure { reason: reason.to_string(), ..Failure::default() }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Failure::new(error)
    }
}

/// The libclang for a process that reads C++ to have as its `LIBCLANG_PATH`, or a line on what to install.
///
/// The one that this process is told to use comes first. Then comes one that a release has put beside the program.
pub fn find_libclang() -> Result<PathBuf, MissingLibclang> {
    let beside = |program: PathBuf| Some(program.canonicalize().ok()?.parent()?.parent()?.join("lib/sysm/libclang.so"));
    match std::env::current_exe().ok().and_then(beside) {
        Some(own) if own.is_file() && std::env::var_os("LIBCLANG_PATH").is_none() => Ok(own),
        _ => parse::load().map(|library| library.path),
    }
}

/// What one translation unit says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Extracted {
    /// All its functions outside system headers, and those of libraries that they need.
    pub facts: sysm_facts::Unit,
    /// The main file, then the wanted headers that it includes.
    pub files: Vec<ExtractedFile>,
    /// What the compiler read.
    pub inputs: Vec<Input>,
    /// How many warnings each option gave, in any file.
    pub warning_counts: BTreeMap<String, usize>,
}

/// One wanted file of a translation unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExtractedFile {
    /// Its canonical path.
    pub path: PathBuf,
    /// The [`fingerprint`] of its bytes.
    pub fingerprint: u64,
    /// Each of its functions, by its index among the facts.
    pub bodies: Vec<(usize, BodyText)>,
    /// The offset and the option of each warning under `-Wall -Wextra`.
    pub warnings: Vec<(u32, String)>,
    /// All that isn't about a function's body.
    pub notes: Notes,
    /// The branches of `#if` in which the unit has no code.
    pub dormant: Vec<Span>,
}

/// The text of a file, and its `sysm:` and `NOLINT` comments.
pub fn text_of(bytes: &[u8]) -> (Source, Pragmas) {
    let Text { source, pragmas, .. } = Text::new(bytes);
    (source, pragmas)
}

/// Parses a translation unit and describes it.
///
/// libclang can crash, and needs a stack of several megabytes. Run this in a process of its own where that matters.
pub fn extract(request: &Request) -> Result<Extracted, Failure> {
    let (command, arguments) = (&request.command, Arguments::of(request)?);
    let parse = |flags: &[String]| {
        Unit::parse(command.path(), flags, &arguments.unsaved).map_err(|reason| with_refused_flag(reason, command))
    };
    let mut unit = parse(&with_asserts(&arguments.flags))?;
    // Some projects only compile without their asserts, which are then hidden text.
    if !request.is_edited && has_no_asserts(&arguments.flags) && unit.diagnostics().iter().any(|it| it.is_error) {
        unit = parse(&arguments.flags)?;
    }
    describe_unit(&unit, request, &arguments.patched)
}

fn has_no_asserts(flags: &[String]) -> bool {
    flags.iter().any(|flag| flag.contains("NDEBUG"))
}

/// The flags of the debug build, which has all the code of the other and the asserts besides.
fn with_asserts(flags: &[String]) -> Vec<String> {
    flags.iter().cloned().chain(has_no_asserts(flags).then(|| "-UNDEBUG".into())).collect()
}

/// Reads one request after another, and keeps what the next may share.
#[derive(Default)]
pub struct Extractor(Option<Unit>);

impl Extractor {
    pub fn extract(&mut self, request: &Request) -> Result<Extracted, Failure> {
        if request.parse == Parse::Once {
            return extract(request);
        }
        let Arguments { mut flags, unsaved, patched } = Arguments::of(request)?;
        // Otherwise the templates that the headers use are instantiated at each reading.
        flags.push("-fpch-instantiate-templates".into());
        let unit = match self.0.take() {
            Some(unit) => unit.reparse(&unsaved)?,
            None => Unit::parse_with_preamble(request.command.path(), &with_asserts(&flags), &unsaved)?,
        };
        describe_unit(self.0.insert(unit), request, &patched)
    }
}

/// What libclang is given.
struct Arguments {
    flags: Vec<String>,
    unsaved: Vec<(PathBuf, Vec<u8>)>,
    /// Those of the unsaved files that are [`Command::patched_headers`].
    patched: Vec<(PathBuf, Vec<u8>)>,
}

impl Arguments {
    fn of(request: &Request) -> Result<Self, Failure> {
        let (library, command) = (parse::load()?, &request.command);
        let mut flags = Vec::from_iter(library.resource_folder().map(|it| format!("-resource-dir={}", it.display())));
        flags.extend(command.clang_flags());
        // Clang then lists the folders that it searches on standard error.
        flags.push("-v".into());
        let patched = command.patched_headers();
        let mut unsaved = [&patched[..], &request.unsaved].concat();
        // Clang would look for headers beside the name that it was told first, and that has to be the link's.
        for (path, _) in unsaved.iter_mut().filter(|(path, _)| *path == command.file) {
            *path = command.path().into();
        }
        if !unsaved.iter().any(|(path, _)| path == command.path()) {
            std::fs::metadata(command.path()).map_err(|error| Failure::new(format!("it can't be read: {error}")))?;
        }
        Ok(Arguments { flags, unsaved, patched })
    }
}

/// libclang doesn't say which flag it stopped at, so each is tried by itself on an empty file.
fn with_refused_flag(reason: ParseError, command: &Command) -> Failure {
    let empty = [(command.path().to_owned(), Vec::new())];
    let is_refused = |flag: &&String| Unit::parse(command.path(), &[(*flag).clone(), "-xc++".into()], &empty).is_err();
    let refused = command.flags.iter().filter(|flag| flag.contains('=') && flag.starts_with('-')).find(is_refused);
    refused.map_or(reason.into(), |flag| Failure::new(format!("libclang refuses its flag {flag}")))
}

fn describe_unit(unit: &Unit, request: &Request, patched: &[(PathBuf, Vec<u8>)]) -> Result<Extracted, Failure> {
    let command = &request.command;
    let path_of = |file: File| {
        let path = command.directory.join(unit.path(file));
        path.canonicalize().unwrap_or(path)
    };
    let (mut inputs, mut wanted) = (Vec::new(), Vec::new());
    for (index, file) in unit.files().into_iter().enumerate() {
        let path = command.directory.join(unit.path(file));
        command.check_charset(&path, unit.contents(file))?;
        let is_patched = patched.iter().any(|(_, text)| text == unit.contents(file));
        let original = if is_patched { std::fs::read(&path).ok() } else { None };
        let is_system = index > 0 && (original.is_some() || unit.is_system(file));
        let fingerprint = fingerprint(original.as_deref().unwrap_or(unit.contents(file)));
        inputs.push(Input { path, fingerprint, is_system });
        if !is_system {
            let path = path_of(file);
            if index == 0 || !request.only_moving || request.headers.contains(&path) {
                wanted.push((file, path));
            }
        }
    }
    let (errors, mut warnings): (Vec<_>, Vec<_>) =
        unit.diagnostics().into_iter().partition(|diagnostic| diagnostic.is_error);
    if let Some(first) = errors.first() {
        let places = errors.iter().take(MAX_ERRORS).flat_map(|error| error.at.iter().chain(&error.notes));
        return Err(Failure {
            reason: format!("it doesn't compile: {}", first.text),
            includes: wanted.into_iter().map(|(_, path)| path).collect(),
            errors: places.map(|at| (path_of(at.file), at.offset)).collect(),
            has_all_includes: errors.iter().all(|error| error.at.is_some() && !error.is_from_preprocessor),
            is_timeout: false,
            inputs,
        });
    }
    let mut models = Models::built_in();
    for text in &request.models {
        models.add(text).map_err(|mistake| Failure::new(format!("a model file has a mistake on {mistake}")))?;
    }
    let edited = if command.is_c() { Vec::new() } else { wanted.iter().map(|&(file, _)| file).collect() };
    let tree = Tree::new(unit, &models, command, edited);
    let (refs, rechecks_references) = (request.refs && !request.only_moving, request.refs && request.only_moving);
    let eligibility = Eligibility::new(&tree, Options { refs, signatures: request.signatures, rechecks_references });
    let context = Context::new(&eligibility);
    if request.only_main_file {
        tree.left_out_of_draft().for_each(|definition| context.skip(Work::Definition(definition)));
    }
    if !request.only_main_file && !tolerates_dangling(&command.flags) {
        warnings.extend(dangling_references(&tree));
    }
    context.add_traits(tree.unread_traits());
    let (mut facts, mut bodies) = describe_all(&context, request);
    if request.signatures {
        eligibility.note_interface();
    }
    facts.traits.extend(eligibility.traits.take());
    let mut notes = eligibility.notes.take();
    if !command.is_c() {
        notes.entry(wanted[0].0).or_default().outline = tree.outline();
    }
    if request.signatures {
        notes.entry(wanted[0].0).or_default().fixed = Vec::from_iter(eligibility.fixed.take());
    }
    let is_linked = !request.only_moving && !request.only_main_file;
    let files = Vec::from_iter(wanted.iter().map(|&(file, _)| file).filter(|_| is_linked));
    let mut dormant = tree.dormant_branches(&files);
    let file = |(file, path): &(File, PathBuf)| {
        let bodies: Vec<_> =
            bodies.extract_if(.., |(own, ..)| own == file).map(|(_, index, text)| (index, text)).collect();
        let here =
            warnings.iter().filter_map(|warning| Some((warning.at.filter(|at| at.file == *file)?.offset, warning)));
        ExtractedFile {
            path: path.clone(),
            fingerprint: fingerprint(unit.contents(*file)),

            bodies,
            warnings: here.map(|(offset, warning)| (offset, warning.option().into())).collect(),
            notes: notes.remove(file).unwrap_or_default(),
            dormant: dormant.remove(file).unwrap_or_default(),
        }
    };
    let files = wanted.iter().map(file).collect();
    let mut warning_counts = BTreeMap::<String, usize>::new();
    warnings.iter().for_each(|warning| *warning_counts.entry(warning.option().into()).or_default() += 1);
    Ok(Extracted { facts, files, inputs, warning_counts })
}

fn describe_all(context: &Context<'_>, request: &Request) -> (sysm_facts::Unit, Vec<(File, usize, BodyText)>) {
    let (mut functions, mut bodies) = (Vec::new(), Vec::new());
    let only_wanted = request.only_moving;
    let is_wanted =
        |definition: &&Cursor<'_>| definition.location().is_some_and(|at| context.tree.wanted.contains(&at.file));
    let definitions = context.tree.index.definitions.iter().filter(|definition| !only_wanted || is_wanted(definition));
    definitions.for_each(|&definition| context.request(Work::Definition(definition)));
    let polymorphic = context
        .tree
        .index
        .classes
        .iter()
        .filter(|class| !request.only_main_file || class.location().is_some_and(|at| at.file == context.tree.main_file))
        .map(|class| class.ty().remove_cvref())
        .filter(|&class| {
            !only_wanted
                && (context.types.is_polymorphic(class)
                    || context.tree.index.methods(class).iter().any(|it| it.is_virtual()))
        });
    polymorphic.for_each(|class| context.request(Work::Overrides(class)));
    while let Some(work) = context.next_work() {
        for described in describe(context, work) {
            bodies.extend(described.text.map(|(file, text)| (file, functions.len(), text)));
            functions.push(described.function);
        }
    }
    let mut facts = context.facts.take();
    (facts.functions, facts.types) = (functions, context.types.table());
    (facts, bodies)
}
