//! `compile_commands.json` and `compile_flags.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::compiler::{Compilers, Name, count_launchers};
use super::error::CommandError;
use super::line::Command;
use super::paths::{Language, has_extension, is_c_source, is_header, is_source, read_regular_file};
use super::precompiled::Precompiled;
use super::{flags, msvc};

/// The extensions of sources that can't include a C++ header. Any other that sysm doesn't read is an unknown unit.
#[rustfmt::skip]
const UNRELATED: &[&str] = &[
    "s", "sx", "asm", "nasm", "rc", "f", "for", "ftn", "fpp", "f77", "f90", "f95", "f03", "f08", "adb", "ads", "cs", "d",
    "go", "java", "pyx", "rs", "vala", "vapi", "ll", "o", "obj", "a", "so",
];

/// The other values of `-x` under which a file is what its name says.
const OUR_LANGUAGES: &[&str] = &["c", "c-header", "c++-header", "none"];

/// How the names of languages begin. Other compilers use `-x` for other things, as in Intel's `-xHost`.
#[rustfmt::skip]
const LANGUAGES: &[&str] = &[
    "c", "c++", "cpp", "objective", "objc", "objc++", "cu", "cuda", "hip", "cl", "clcpp", "hlsl", "renderscript",
    "assembler", "ir", "ast", "pcm", "lto", "f77", "f95", "ada", "d", "go", "java", "modula", "rust", "none",
];

/// These change what a compiler reads, as a flag would.
const ENVIRONMENT_VARIABLES: &[&str] =
    &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "SDKROOT"];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

impl Entry {
    fn words(&self) -> Vec<String> {
        self.arguments.clone().or_else(|| shlex::split(self.command.as_ref()?)).unwrap_or_default()
    }
}

/// A `compile_commands.json`, or a `compile_flags.txt`.
#[derive(Debug, Default)]
pub struct Database {
    commands: BTreeMap<PathBuf, Vec<Command>>,
    unusable: BTreeMap<PathBuf, CommandError>,
    /// What a `compile_flags.txt` says of every file.
    common: Option<Command>,
    response_files: BTreeSet<PathBuf>,
}

impl Database {
    const NAME: &str = "compile_commands.json";
    const FLAGS: &str = "compile_flags.txt";

    /// Reads the database at `path`, or in that folder. It runs no compiler.
    pub fn open(path: &Path) -> Result<Self, CommandError> {
        Self::open_with(path, &mut Compilers::default())
    }

    /// Also asks the compilers that may be run for their headers and defaults.
    pub fn open_with(path: &Path, compilers: &mut Compilers) -> Result<Self, CommandError> {
        let path = Self::file_at(path);
        let text = read_regular_file(&path).map_err(|error| CommandError::NoDatabase(path.clone(), error.into()))?;
        let text = text.trim_start_matches('\u{feff}');
        let folder = std::path::absolute(&path).unwrap_or_default().with_file_name("");
        if path.file_name().is_some_and(|name| name == Self::FLAGS) {
            let mut common = Command { directory: folder, ..Command::alone(&path, &[]) };
            let words = Vec::from_iter(text.lines().map(str::trim).filter(|it| !it.is_empty()).map(String::from));
            common.add_flags(&words).map_err(|error| CommandError::BadDatabase(path.clone(), Arc::new(error)))?;
            return Ok(Database { common: Some(common), ..Database::default() });
        }
        let entries: Vec<serde_json::Value> =
            serde_json::from_str(text).map_err(|error| CommandError::BadDatabase(path.clone(), Arc::new(error)))?;
        let (mut database, mut precompiled) = (Database::default(), Precompiled::default());
        for (number, entry) in (1..).zip(entries) {
            let named = entry["file"].as_str().map(|file| folder.join(file));
            let (file, outcome) = match serde_json::from_value::<Entry>(entry) {
                Ok(entry) => {
                    let directory = folder.join(&entry.directory);
                    let directory = directory.canonicalize().unwrap_or(directory);
                    let named =
                        entry.words().into_iter().filter_map(|word| Some(directory.join(word.strip_prefix('@')?)));
                    database.response_files.extend(named);
                    (directory.join(&entry.file), command_of(entry, directory, compilers, &mut precompiled))
                }
                Err(error) => (named.unwrap_or(path.clone()), Err(CommandError::BadEntry(number, error.into()))),
            };
            match outcome {
                Ok(Some(command)) => database.commands.entry(command.file.clone()).or_default().push(command),
                Ok(None) => {}
                Err(reason) => drop(database.unusable.insert(file.canonicalize().unwrap_or(file), reason)),
            }
        }
        for commands in database.commands.values_mut() {
            for mut command in std::mem::take(commands) {
                precompiled.resolve(&mut command.flags, &command.directory);
                if !commands.contains(&command) {
                    commands.push(command);
                }
            }
        }
        Ok(database)
    }

    /// The database that `path` is, or that the folder at `path` holds.
    pub fn file_at(path: &Path) -> PathBuf {
        if !path.is_dir() {
            return path.to_owned();
        }
        let (commands, flags) = (path.join(Self::NAME), path.join(Self::FLAGS));
        if flags.is_file() && !commands.exists() { flags } else { commands }
    }

    /// The database in the nearest folder above `file`, or in a `build` folder there.
    pub fn near(file: &Path) -> Option<PathBuf> {
        let within =
            |folder: &Path| [folder.join(Self::NAME), folder.join("build").join(Self::NAME), folder.join(Self::FLAGS)];
        file.ancestors().skip(1).flat_map(within).find(|path| path.is_file())
    }

    /// Each distinct way that the build compiles `file`, which is a canonical path.
    pub fn commands(&self, file: &Path) -> &[Command] {
        self.commands.get(file).map_or(&[], Vec::as_slice)
    }

    /// The C and C++ files that the build compiles, by their canonical paths.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.commands.keys().map(PathBuf::as_path)
    }

    /// The files that its commands take more flags from.
    pub fn response_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.response_files.iter()
    }

    /// The files that the build compiles in a way that sysm can't follow, each with the reason.
    pub fn unusable(&self) -> impl Iterator<Item = (&Path, &CommandError)> {
        self.unusable.iter().map(|(file, reason)| (file.as_path(), reason))
    }

    /// Takes the build of a `compile_flags.txt`, which names no files, to be each source below it that git doesn't ignore.
    pub fn find_sources(&mut self) {
        let Some(common) = &self.common else { return };
        for entry in ignore::WalkBuilder::new(&common.directory).require_git(false).git_global(false).build() {
            match entry {
                Ok(entry) if (is_source(entry.path()) || is_c_source(entry.path())) && entry.path().is_file() => {
                    let command = common.clone().for_file(entry.path());
                    self.commands.entry(command.file.clone()).or_default().push(command);
                }
                Ok(_) => {}
                Err(error) => drop(self.unusable.insert(common.directory.clone(), error.into())),
            }
        }
    }

    /// For a file that the build doesn't compile: the flags of its nearest neighbour.
    pub fn guess(&self, file: &Path) -> Option<Command> {
        let closeness = |other: &Path| {
            (other.file_stem() == file.file_stem(), other.iter().zip(file).take_while(|(a, b)| a == b).count())
        };
        let alike = self.commands.iter().rev().filter(|(other, _)| is_c_source(other) == is_c_source(file));
        let nearest = alike.max_by_key(|(other, _)| closeness(other)).and_then(|(_, commands)| commands.first());
        Some(Command { file: file.to_owned(), link: None, ..nearest.or(self.common.as_ref())?.clone() })
    }
}

/// The values of `flag`, the last first, with those that follow it before those that are joined to it.
fn values_of<'w>(flag: &'w str, words: &'w [String]) -> impl Iterator<Item = &'w str> {
    let separate = words.windows(2).rev().filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str());
    separate.chain(words.iter().rev().filter_map(move |word| word.strip_prefix(flag)))
}

/// `None` for an entry that has nothing to do with C or C++.
fn command_of(
    entry: Entry,
    directory: PathBuf,
    compilers: &mut Compilers,
    precompiled: &mut Precompiled,
) -> Result<Option<Command>, CommandError> {
    let file = directory.join(&entry.file);
    if has_extension(&file, UNRELATED) {
        return Ok(None);
    }
    let words = entry.words();
    let (launchers, words) = words.split_at(count_launchers(&words));
    let mut variables = launchers.iter().filter_map(|word| Some(word.split_once('=')?.0));
    if let Some(variable) = variables.find(|variable| ENVIRONMENT_VARIABLES.contains(variable)) {
        return Err(CommandError::SetsVariable(variable.into()));
    }
    let (compiler, words) = words.split_first().ok_or(CommandError::Unsplittable)?;
    let (name, mut words) = (Name::of(Path::new(compiler)), flags::expand(words, &directory)?);
    let is_the_file = |word: &str| directory.join(word) == file;
    if name.is_msvc() || words.iter().any(|word| word == "--driver-mode=cl") {
        words = msvc::translate(&words, is_the_file);
    }
    words.retain(|word| word.starts_with('-') || is_header(&file) || !is_the_file(word));
    let is_language = |value: &&str| value.split('-').next().is_some_and(|start| LANGUAGES.contains(&start));
    let language = values_of("-x", &words).find(is_language);
    // Bear also records the `-cc1` process that clang's driver starts.
    if words.first().is_some_and(|first| first == "-cc1") {
        return Ok(None);
    }
    let is_named_as_ours = is_source(&file) || is_header(&file) || is_c_source(&file);
    if !language.map_or(is_named_as_ours, |it| it == "c++" || (is_named_as_ours && OUR_LANGUAGES.contains(&it))) {
        return Err(CommandError::OtherLanguage);
    }
    if is_header(&file)
        && let Some(output) = values_of("-o", &words).next()
    {
        precompiled.add(&file, &directory.join(output));
    }
    let is_forced_cpp = language.map_or(name.is_for_cpp(), |language| language.starts_with("c++"));
    let own = flags::for_clang(&words);
    let implied = compilers.implied(compiler, &directory, &own, Language::of(&file, is_forced_cpp))?;
    let flags = [implied.defaults, own, implied.folders].concat();
    Ok(Some(
        Command { file: PathBuf::new(), directory, flags, is_alone: false, link: None, is_forced_cpp }.for_file(&file),
    ))
}
