//! Opening a K3 program, and reporting on any of its files.

use std::path::{Path, PathBuf};

use sysm_base::{AnyError, Diagnostic, FileError};
use sysm_k3::{Options, Program, Translated};
use sysm_workspace::read;

use crate::console::{self, Stream};
use crate::filter;
use crate::output::render;

/// Gives nothing if it has printed the program's errors.
pub(crate) fn load(
    path: &Path,
    folders: &[PathBuf],
    options: Options,
    stream: Stream,
) -> Result<Option<(Program, Translated)>, FileError> {
    let text = || -> Result<_, AnyError> { Ok(sysm_base::decode(filter::read(path)?)?) };
    let program = Program::read(path, text().map_err(|error| FileError::new(&*read::name(path), error))?, folders);
    Ok(translate(&program, options, stream).map(|translated| (program, translated)))
}

/// Gives nothing if it has printed the program's errors.
pub(crate) fn translate(program: &Program, options: Options, stream: Stream) -> Option<Translated> {
    program.translate(options).map_err(|errors| errors.into_iter().for_each(|error| print(stream, program, error))).ok()
}

/// Shows it in the file that it lies in.
pub(crate) fn print(stream: Stream, program: &Program, mut finding: Diagnostic) {
    let (files, related) = (program.files(), std::mem::take(&mut finding.related));
    let file = files.of(finding.span);
    finding.span = file.local(finding.span);
    let (near, far): (Vec<_>, _) = related.into_iter().partition(|label| files.of(label.span).offset == file.offset);
    let finding =
        near.into_iter().fold(finding, |finding, label| finding.with_related(file.local(label.span), label.message));
    render::print_full(stream, &file.path, &file.source, &[finding]);
    far.iter().for_each(|label| console::note(&format!("  {}: {}", files.place(label.span), label.message)));
}
