//! Patches for `git apply` and `patch -p1`.

use std::ops::Range;
use std::path::{Component, Path};

use similar::{Algorithm, DiffOp, DiffTag};
use sysm_workspace::read;

const CONTEXT_LINES: usize = 3;

/// How the old lines are matched with the new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alignment {
    /// Edits stay within their lines, so one pass finds them however many there are.
    LineForLine,
    /// Lines may have been split, joined or dropped.
    Search,
}

/// The file is named from the canonical folder `root`.
pub(crate) fn unified(path: &Path, root: &Path, old: &[u8], new: &[u8], alignment: Alignment) -> Vec<u8> {
    // Patch tools end a line at LF only; a CR is part of its text.
    let [old, new] = [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let operations = match alignment {
        Alignment::LineForLine if old.len() == new.len() => line_for_line(&old, &new),
        _ => similar::capture_diff_slices(Algorithm::Myers, &old, &new),
    };
    let name = patch_name(path, root);
    let mut patch = format!("--- {}\n+++ {}\n", header_name("a/", &name), header_name("b/", &name)).into_bytes();
    for hunk in similar::group_diff_ops(operations, CONTEXT_LINES) {
        let (old_lines, new_lines) = (extent(&hunk, DiffOp::old_range), extent(&hunk, DiffOp::new_range));
        patch.extend(format!("@@ -{old_lines} +{new_lines} @@\n").bytes());
        for operation in hunk {
            if operation.tag() == DiffTag::Equal {
                push_lines(&mut patch, b' ', &old[operation.old_range()]);
            } else {
                push_lines(&mut patch, b'-', &old[operation.old_range()]);
                push_lines(&mut patch, b'+', &new[operation.new_range()]);
            }
        }
    }
    patch
}

fn line_for_line(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let sameness: Vec<bool> = old.iter().zip(new).map(|(old, new)| old == new).collect();
    let mut next = 0;
    let runs = sameness.chunk_by(PartialEq::eq).map(|run| {
        let (index, len) = (next, run.len());
        next += len;
        if run[0] {
            DiffOp::Equal { old_index: index, new_index: index, len }
        } else {
            DiffOp::Replace { old_index: index, old_len: len, new_index: index, new_len: len }
        }
    });
    runs.collect()
}

/// One side of a hunk's header. An empty side names the line before it.
fn extent(hunk: &[DiffOp], side: fn(&DiffOp) -> Range<usize>) -> String {
    let length: usize = hunk.iter().map(|operation| side(operation).len()).sum();
    let first = hunk.iter().map(side).find(|lines| !lines.is_empty()).map_or(0, |lines| lines.start + 1);
    format!("{first},{length}")
}

fn push_lines(patch: &mut Vec<u8>, sign: u8, lines: &[&[u8]]) {
    for line in lines {
        patch.push(sign);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// Patch tools refuse links and `..`.
fn patch_name(path: &Path, root: &Path) -> Vec<u8> {
    if read::is_stdin(path) {
        return read::name(path).as_bytes().to_vec();
    }
    let resolved = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let parts = resolved.strip_prefix(root).unwrap_or(&resolved).components();
    let parts = parts.filter(|part| matches!(part, Component::Normal(_)));
    parts.map(|part| part.as_os_str().as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

/// Spells a name as git does: quoted if it has odd bytes, and ended by a tab if it has spaces.
fn header_name(prefix: &str, name: &[u8]) -> String {
    let is_odd = |character: char| character.is_control() || matches!(character, '"' | '\\');
    match str::from_utf8(name) {
        Ok(name) if !name.contains(is_odd) => format!("{prefix}{name}{}", if name.contains(' ') { "\t" } else { "" }),
        _ => {
            let spell = |&byte: &u8| match char::from(byte) {
                character if byte.is_ascii() && !is_odd(character) => character.to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("\"{prefix}{}\"", name.iter().map(spell).collect::<String>())
        }
    }
}
