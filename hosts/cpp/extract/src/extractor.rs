//! Parses the unit of each request, in the way that it asks for.

use std::path::PathBuf;

use sysm_models::Models;

use crate::command::Command;
use crate::preamble::{Preamble, SharedHeaders};
use crate::request::{Extracted, Failure, Parse, Request};
use crate::tree::parse::{self, MissingLibclang, ParseError, Unit};
use crate::unit::describe_unit;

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
    describe_unit(&unit, request, &arguments.patched, None)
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
pub struct Extractor {
    /// The unit of the last [`Parse::Again`].
    last: Option<Unit>,
    /// The preambles for the flags of the last [`Parse::Included`].
    shared: Vec<Shared>,
}

/// A preamble, and how well it has served.
struct Shared {
    flags: Vec<String>,
    headers: SharedHeaders,
    /// `None` if it doesn't compile, or has been given up.
    preamble: Option<Preamble>,
    /// It is given up once this is spent. A unit that it suits saves twice what another loses.
    credit: usize,
}

type Encode<'e> = &'e dyn Fn(Result<Extracted, Failure>) -> Vec<u8>;

impl Extractor {
    /// Gives what `encode` makes of the outcome, which must not be empty. It may run in another process.
    pub fn extract(&mut self, request: &Request, encode: Encode<'_>) -> Vec<u8> {
        match &request.parse {
            Parse::Once => encode(extract(request)),
            Parse::Again => encode(self.again(request)),
            Parse::Included(headers) => {
                self.included(request, headers, encode).unwrap_or_else(|failure| encode(Err(failure)))
            }
        }
    }

    fn again(&mut self, request: &Request) -> Result<Extracted, Failure> {
        let arguments = Arguments::of(request)?;
        let unit = match self.last.take() {
            Some(unit) => unit.reparse(&arguments.unsaved)?,
            None => Unit::parse_with_preamble(request.command.path(), &arguments.for_preamble(), &arguments.unsaved)?,
        };
        describe_unit(self.last.insert(unit), request, &arguments.patched, None)
    }

    fn included(&mut self, request: &Request, headers: &SharedHeaders, encode: Encode<'_>) -> Result<Vec<u8>, Failure> {
        let (command, arguments) = (&request.command, Arguments::of(request)?);
        let (flags, unsaved) = (arguments.for_preamble(), &arguments.unsaved);
        let choices = headers.choices();
        if !choices.is_empty() {
            let is_stale =
                |it: &Shared| it.preamble.as_ref().is_some_and(|it| it.is_stale(&command.directory, unsaved));
            self.shared.retain(|it| it.flags == flags && choices.contains(&it.headers) && !is_stale(it));
        }
        // Each copy of this process would otherwise read them again.
        Models::built_in();
        for headers in choices {
            let index = self.shared.iter().position(|it| it.headers == headers).unwrap_or_else(|| {
                let preamble = Preamble::build(&arguments.libclang, &headers, &flags, unsaved).inspect_err(report).ok();
                let credit = if headers.others.is_empty() { 8 } else { 3 };
                self.shared.push(Shared { flags: flags.clone(), headers, preamble, credit });
                self.shared.len() - 1
            });
            let Shared { preamble: slot, credit, .. } = &mut self.shared[index];
            let Some(preamble) = slot else { continue };
            let answer = preamble.read(command.path(), unsaved, |parsed| {
                let describe =
                    |(unit, hoisted)| encode(describe_unit(unit, request, &arguments.patched, Some(hoisted)));
                parsed.inspect_err(report).map(describe).unwrap_or_default()
            });
            if let Some(answer) = answer.inspect_err(report).ok().filter(|answer| !answer.is_empty()) {
                *credit += 2;
                return Ok(answer);
            }
            *credit -= 1;
            slot.take_if(|_| *credit == 0);
        }
        if !request.is_edited {
            return Ok(encode(extract(request)));
        }
        let unit = Unit::parse_included(&arguments.libclang, command.path(), &with_asserts(&arguments.flags), unsaved)?;
        Ok(encode(describe_unit(&unit, request, &arguments.patched, Some(Vec::new()))))
    }
}

/// The line is for a person who wonders why a run is slow.
fn report(misfit: &impl std::error::Error) {
    eprintln!("{UNSHARED}{misfit}");
}

/// How a line of standard error begins that says why a unit wasn't read through a shared preamble.
pub const UNSHARED: &str = "No shared preamble: ";

/// What libclang is given.
struct Arguments {
    libclang: PathBuf,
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
        Ok(Arguments { libclang: library.path, flags, unsaved, patched })
    }

    fn for_preamble(&self) -> Vec<String> {
        // Otherwise the templates that the headers use are instantiated for each unit.
        [with_asserts(&self.flags), vec!["-fpch-instantiate-templates".into()]].concat()
    }
}

/// libclang doesn't say which flag it stopped at, so each is tried by itself on an empty file.
fn with_refused_flag(reason: ParseError, command: &Command) -> Failure {
    let empty = [(command.path().to_owned(), Vec::new())];
    let is_refused = |flag: &&String| Unit::parse(command.path(), &[(*flag).clone(), "-xc++".into()], &empty).is_err();
    let refused = command.flags.iter().filter(|flag| flag.contains('=') && flag.starts_with('-')).find(is_refused);
    refused.map_or(reason.into(), |flag| Failure::new(format!("libclang refuses its flag {flag}")))
}
