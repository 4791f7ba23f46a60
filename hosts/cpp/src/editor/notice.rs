//! Why a C++ file has no hints, or fewer than it might, and what to do about it.

use std::fmt::Display;
use std::path::Path;

use sysm_base::Span;
use sysm_base::host::editor::Notice;
use sysm_cpp_extract::Failure;

const HOW_TO_GET_A_DATABASE: &str = "Configure CMake with `-DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, or run `bear -- make`. \
    If the database isn't in a folder above this file, or in `build` there, set `build-dir` in sysm.toml.";

fn blocking(summary: &'static str, cause: impl Display, remedy: &str) -> Notice {
    let message = format!("sysm has not analysed this file: {}. {remedy}", cause.to_string().trim_end_matches('.'));
    Notice { summary, message: message.trim_end().into(), is_blocking: true, span: Some(Span::at(0)) }
}

fn non_blocking(summary: &'static str, message: String) -> Notice {
    Notice { summary, message, is_blocking: false, span: None }
}

pub(super) fn no_worker(reason: impl Display) -> Notice {
    blocking("can't read C++", reason, "Then restart the server.")
}

pub(super) fn bad_settings(reason: impl Display) -> Notice {
    blocking("mistake in the settings", reason, "Correct that and save it.")
}

pub(super) fn bad_database(reason: impl Display) -> Notice {
    let remedy = "Have the build write its compilation database again, or correct `build-dir` in sysm.toml.";
    blocking("unreadable compilation database", reason, remedy)
}

pub(super) fn failed(reason: impl Display) -> Notice {
    blocking("not analysed", reason, "")
}

/// `failure` is that of the file at `path`, or of a unit that includes it.
pub(super) fn unread(path: &Path, failure: &Failure) -> Notice {
    let remedy = match failure {
        Failure { is_timeout: true, .. } => "In the editor, that is `timeout` in sysm.toml.",
        Failure { reason, .. } if reason.ends_with("' file not found") => {
            "If that header is new, save it. If the build generates it, build once. Otherwise check the `-I` flags."
        }
        Failure { errors, .. } if errors.is_empty() => return failed(&failure.reason),
        _ => "Hints return once it compiles.",
    };
    let summary = if failure.is_timeout { "timed out" } else { "doesn't compile" };
    let offset = failure.errors.iter().flatten().find(|(file, _)| file == path).map_or(0, |&(_, offset)| offset);
    Notice { span: Some(Span::at(offset)), ..blocking(summary, &failure.reason, remedy) }
}

pub(super) fn open_twice() -> Notice {
    blocking("open twice", "it is also open under another name, with other text", "Close one of the two.")
}

pub(super) fn excluded() -> Notice {
    let remedy = "To analyse it, take it out of that list.";
    Notice { span: None, ..blocking("excluded", "it matches `exclude` in sysm.toml", remedy) }
}

pub(super) fn not_named_as_cpp() -> Notice {
    let remedy = "sysm edits files such as `a.cpp`, `a.cc`, `a.h` and `a.hpp`.";
    Notice { span: None, ..blocking("not C++", "it isn't named as a C++ source or header is", remedy) }
}

pub(super) fn no_database() -> Notice {
    let cause = "sysm found no compile_commands.json, so it reads this file alone, as C++20. \
            Functions in other files are unknown, and more copies stay.";
    let message = format!("{cause} {HOW_TO_GET_A_DATABASE}");
    Notice { span: Some(Span::at(0)), ..non_blocking("no compilation database", message) }
}

pub(super) fn not_in_build() -> Notice {
    let message = "The build doesn't compile this file, so sysm reads it with a neighbour's flags. \
            Add it to the build, and configure again.";
    non_blocking("not in the build", message.into())
}

pub(super) fn newer_standard() -> Notice {
    let message = "This file is compiled under a standard later than C++23, whose library sysm doesn't know. \
            It gets no edits, but uses after a move are reported.";
    non_blocking("later than C++23", message.into())
}

pub(super) fn interrupted_edit(folder: &Path) -> Notice {
    let folder = folder.display();
    let message =
        format!("An edit was interrupted. `sysm recover {folder}` finishes it, and with --undo takes it back.");
    non_blocking("interrupted edit", message)
}

pub(super) fn unread_units(count: usize, first: &Path, reason: impl Display) -> Notice {
    let others = if count > 1 { format!(" The same goes for {} more.", count - 1) } else { String::new() };
    let cause = format!("The functions of {} are unknown, since {reason}.{others}", first.display());
    non_blocking("part of the build is unread", format!("{cause} More copies stay until that is mended."))
}

pub(super) fn no_cache(trouble: impl Display) -> Notice {
    let message =
        format!("The cache can't be written, so each change is slow: {trouble}. Set `cache-dir` in sysm.toml.");
    non_blocking("no cache", message)
}

pub(super) fn no_costs(reason: impl Display) -> Notice {
    let remedy = "Save the output of `sysm profile --output-format json` there.";
    non_blocking("no measured costs", format!("The hints show no costs: {reason}. {remedy}"))
}
