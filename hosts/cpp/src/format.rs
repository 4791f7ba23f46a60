//! Runs clang-format on the lines that an edit changed.

use std::ffi::OsString;
use std::io;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use similar::{Algorithm, DiffTag};
use sysm_workspace::describe_io;

#[derive(Debug, thiserror::Error)]
pub(crate) enum FormatError {
    /// What it printed on standard error.
    #[error("not rewritten: clang-format failed: {}", String::from_utf8_lossy(.0).lines().next().unwrap_or_default())]
    Failed(Vec<u8>),
    #[error("not rewritten: can't run {}: {}; install it, or name it in CLANG_FORMAT", .0.display(), describe_io(.1))]
    NotRun(OsString, io::Error),
}

/// `new` as clang-format lays out the lines in which it differs from `old`. With no style file it stays as it is.
/// `path` is canonical.
pub(crate) fn changed_lines(path: &Path, old: &[u8], new: Vec<u8>) -> Result<Vec<u8>, FormatError> {
    let has_style = |folder: &Path| [".clang-format", "_clang-format"].iter().any(|name| folder.join(name).is_file());
    if old == new || !path.ancestors().any(has_style) {
        return Ok(new);
    }
    let [before, after] = [old, &new].map(|text| Vec::from_iter(text.split(|&byte| byte == b'\n')));
    let changes = similar::capture_diff_slices(Algorithm::Myers, &before, &after);
    let changed = changes.iter().filter(|change| !matches!(change.tag(), DiffTag::Equal | DiffTag::Delete));
    let program = std::env::var_os("CLANG_FORMAT").unwrap_or("clang-format".into());
    let mut command = Command::new(&program);
    // Another order of the headers could change what they mean.
    command.args(["--style=file", "--fallback-style=none", "--sort-includes=false", "--assume-filename"]).arg(path);
    command.args(changed.map(|change| format!("--lines={}:{}", change.new_range().start + 1, change.new_range().end)));
    let output =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().and_then(|mut child| {
            // It reads all before it writes. If it ends early, its status says why.
            if let Some(mut input) = child.stdin.take() {
                let _ = input.write_all(&new);
            }
            child.wait_with_output()
        });
    match output {
        // It prints nothing for a file that `.clang-format-ignore` lists.
        Ok(output) if output.status.success() => Ok(if output.stdout.is_empty() { new } else { output.stdout }),
        Ok(output) => Err(FormatError::Failed(output.stderr)),
        Err(error) => Err(FormatError::NotRun(program, error)),
    }
}
