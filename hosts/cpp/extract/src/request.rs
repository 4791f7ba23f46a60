//! What is asked of one translation unit, and what it answers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_base::Span;

use crate::body::BodyText;
use crate::command::Command;
use crate::notes::Notes;
use crate::preamble::SharedHeaders;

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
    /// Also gives [`Extracted::other`].
    pub both_ways: bool,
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
    /// As a header of a made-up main file, which includes these first if that changes nothing. They stay parsed.
    /// A unit with no edits is parsed `Once` instead if they don't suit it.
    Included(SharedHeaders),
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
            both_ways: false,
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
    /// For each compiler error that has a place: its file and offset, and those of its notes.
    pub errors: Vec<Vec<(PathBuf, u32)>>,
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
    /// It was [`Parse::Included`]. Clang has other warnings for a main file, so its edits have to be read in that way too.
    pub is_included: bool,
    /// The facts that it has if [`Request::signatures`] is the other way.
    pub other: Option<Box<Extracted>>,
}

/// One wanted file of a translation unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExtractedFile {
    /// Its canonical path.
    pub path: PathBuf,
    /// The [`sysm_base::fingerprint`] of its bytes.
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
