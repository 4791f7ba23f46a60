//! Why a C++ file has no hints, or fewer than it might, and what to do about it.

use std::path::Path;

use sysm_base::Span;
use sysm_cpp_extract::Failure;

const HOW_TO_GET_A_DATABASE: &str = "Configure CMake with `-DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, or run `bear -- make`. \
    If the database isn't in a folder above this file, or in `build` there, set `build-dir` in sysm.toml.";

/// A cause with its remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// A few words, for a status bar.
    pub summary: &'static str,
    /// The cause, then the remedy.
    pub message: String,
    /// The file wasn't analysed at all.
    pub is_blocking: bool,
    /// Where to show it in the text, if it is worth that.
    pub span: Option<Span>,
}

impl Notice {
    fn blocking(summary: &'static str, cause: &str, remedy: &str) -> Self {
        let message = format!("sysm has not analysed this file: {}. {remedy}", cause.trim_end_matches('.'));
        Notice { summary, message: message.trim_end().into(), is_blocking: true, span: Some(Span::at(0)) }
    }

    fn non_blocking(summary: &'static str, message: String) -> Self {
        Notice { summary, message, is_blocking: false, span: None }
    }

    pub(super) fn no_worker(reason: &str) -> Self {
        Notice::blocking("can't read C++", reason, "Then restart the server.")
    }

    pub(super) fn bad_settings(reason: &str) -> Self {
        Notice::blocking("mistake in the settings", reason, "Correct that and save it.")
    }

    pub(super) fn bad_database(reason: &str) -> Self {
        let remedy = "Have the build write its compilation database again, or correct `build-dir` in sysm.toml.";
        Notice::blocking("unreadable compilation database", reason, remedy)
    }

    pub(super) fn failed(reason: &str) -> Self {
        Notice::blocking("not analysed", reason, "")
    }

    /// `failure` is that of the file at `path`, or of a unit that includes it.
    pub(super) fn unread(path: &Path, failure: &Failure) -> Self {
        let remedy = match failure {
            Failure { is_timeout: true, .. } => "In the editor, that is `timeout` in sysm.toml.",
            Failure { reason, .. } if reason.ends_with("' file not found") => {
                "If that header is new, save it. If the build generates it, build once. Otherwise check the `-I` flags."
            }
            Failure { errors, .. } if errors.is_empty() => return Notice::failed(&failure.reason),
            _ => "Hints return once it compiles.",
        };
        let summary = if failure.is_timeout { "timed out" } else { "doesn't compile" };
        let offset = failure.errors.iter().find(|(file, _)| file == path).map_or(0, |&(_, offset)| offset);
        Notice { span: Some(Span::at(offset)), ..Notice::blocking(summary, &failure.reason, remedy) }
    }

    pub(super) fn open_twice() -> Self {
        Notice::blocking("open twice", "it is also open under another name, with other text", "Close one of the two.")
    }

    pub(super) fn excluded() -> Self {
        let remedy = "To analyse it, take it out of that list.";
        Notice { span: None, ..Notice::blocking("excluded", "it matches `exclude` in sysm.toml", remedy) }
    }

    pub(super) fn not_named_as_cpp() -> Self {
        let remedy = "sysm edits files such as `a.cpp`, `a.cc`, `a.h` and `a.hpp`.";
        Notice { span: None, ..Notice::blocking("not C++", "it isn't named as a C++ source or header is", remedy) }
    }

    pub(super) fn no_database() -> Self {
        let cause = "sysm found no compile_commands.json, so it reads this file alone, as C++20. \
            Functions in other files are unknown, and more copies stay.";
        let message = format!("{cause} {HOW_TO_GET_A_DATABASE}");
        Notice { span: Some(Span::at(0)), ..Notice::non_blocking("no compilation database", message) }
    }

    pub(super) fn not_in_build() -> Self {
        let message = "The build doesn't compile this file, so sysm reads it with a neighbour's flags. \
            Add it to the build, and configure again.";
        Notice::non_blocking("not in the build", message.into())
    }

    pub(super) fn newer_standard() -> Self {
        let message = "This file is compiled under a standard later than C++23, whose library sysm doesn't know. \
            It gets no edits, but uses after a move are reported.";
        Notice::non_blocking("later than C++23", message.into())
    }

    pub(super) fn interrupted_edit(folder: &Path) -> Self {
        let folder = folder.display();
        let message =
            format!("An edit was interrupted. `sysm recover {folder}` finishes it, and with --undo takes it back.");
        Notice::non_blocking("interrupted edit", message)
    }

    pub(super) fn unread_units(count: usize, first: &Path, reason: &str) -> Self {
        let others = if count > 1 { format!(" The same goes for {} more.", count - 1) } else { String::new() };
        let cause = format!("The functions of {} are unknown, since {reason}.{others}", first.display());
        Notice::non_blocking("part of the build is unread", format!("{cause} More copies stay until that is mended."))
    }

    pub(super) fn no_cache(trouble: &str) -> Self {
        let message =
            format!("The cache can't be written, so each change is slow: {trouble}. Set `cache-dir` in sysm.toml.");
        Notice::non_blocking("no cache", message)
    }

    pub(super) fn no_costs(reason: &str) -> Self {
        let remedy = "Save the output of `sysm profile --output-format json` there.";
        Notice::non_blocking("no measured costs", format!("The hints show no costs: {reason}. {remedy}"))
    }
}
