//! The lines that changed since a git revision.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use similar::{Algorithm, DiffTag};
use sysm_base::{Diagnostic, Source, Span, source_of};

use crate::git::{self, GitError};
use crate::read::is_stdin;

#[derive(Debug, thiserror::Error)]
pub enum SinceError {
    #[error("--since: {0}")]
    Git(#[from] GitError),
    #[error("--since: git doesn't know the revision `{0}`; a shallow clone may lack it")]
    UnknownRevision(String),
}

pub struct Since {
    root: PathBuf,
    /// The files and submodules that git tracks, each with the id of the object that it was, if it was any.
    /// Paths start from the root.
    tracked: BTreeMap<PathBuf, Option<String>>,
}

fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

impl Since {
    pub fn new(revision: &str, anchor: &Path) -> Result<Self, SinceError> {
        let anchor = Path::new(".").join(anchor);
        let folder = anchor.ancestors().find(|folder| folder.is_dir()).unwrap_or(&anchor);
        let root = path_of(git::run(folder, &["rev-parse", "--show-toplevel"])?.trim_ascii_end());
        let tree = git::run(&root, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")])
            .map_err(|_| SinceError::UnknownRevision(revision.into()))?;
        let tree = String::from_utf8_lossy(tree.trim_ascii_end()).into_owned();
        let mut tracked = BTreeMap::new();
        for line in git::run(&root, &["ls-files", "--stage", "-z"])?.split(|&byte| byte == 0) {
            let Some(tab) = line.iter().position(|&byte| byte == b'\t') else { continue };
            let object = String::from_utf8_lossy(&line[..tab]).split(' ').nth(1).map(String::from);
            tracked.insert(path_of(&line[tab + 1..]), object);
        }
        let options = ["--cached", "--raw", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules=dirty"];
        let listing = git::run(&root, &[&["diff-index"], &options[..], &[&tree, "--"]].concat())?;
        let mut fields = listing.split(|&byte| byte == 0);
        while let Some(head) = fields.next().map(String::from_utf8_lossy) {
            let [.., old, _, status] = Vec::from_iter(head.split(' '))[..] else { break };
            if status.starts_with(['R', 'C']) {
                // A rename or a copy lists the old path first.
                fields.next();
            }
            let path = fields.next().unwrap_or_default();
            tracked.insert(path_of(path), (status != "A" && status != "U").then(|| old.to_owned()));
        }
        Ok(Since { root: root.canonicalize().unwrap_or(root), tracked })
    }

    /// A use after a move also stays if it is the move that is new, or if a line between them, such as a refill, has gone.
    pub(super) fn remove_old(
        &self,
        path: &Path,
        source: &Source,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<(), SinceError> {
        let Some(old) = self.old_text(path)? else { return Ok(()) };
        let old = source_of(&old);
        let [before, after] = [&old, source]
            .map(|text| Vec::from_iter((1..=text.line_count()).map(|line| text.slice(text.line_span(line)))));
        let mut is_new = vec![false; after.len() + 1];
        let mut lines_above_removals = BTreeSet::new();
        for change in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
            is_new[1..][change.new_range()].fill(change.tag() != DiffTag::Equal);
            if matches!(change.tag(), DiffTag::Delete | DiffTag::Replace) {
                lines_above_removals.insert(change.new_range().start as u32);
            }
        }
        let lost_a_line = |one: Span, other: Span| {
            let (first, last) = (source.line(one.start.min(other.start)), source.line(one.start.max(other.start)));
            lines_above_removals.range(first..last).next().is_some()
        };
        let touches = |span: Span| {
            (source.line(span.start)..=source.line(span.end)).any(|line| is_new.get(line as usize) == Some(&true))
        };
        findings.retain(|finding| {
            touches(finding.span)
                || finding.related.iter().any(|it| touches(it.span) || lost_a_line(it.span, finding.span))
        });
        Ok(())
    }

    /// `None` if the file is all new.
    fn old_text(&self, path: &Path) -> Result<Option<Vec<u8>>, SinceError> {
        if is_stdin(path) {
            return Ok(None);
        }
        let Ok(real) = path.canonicalize() else { return Ok(None) };
        let Ok(own) = real.strip_prefix(&self.root) else { return Ok(None) };
        let tracked = own.ancestors().find_map(|path| self.tracked.get_key_value(path));
        let Some((tracked, Some(object))) = tracked else { return Ok(None) };
        if tracked == own {
            return Ok(Some(git::run(&self.root, &["cat-file", "blob", object])?));
        }
        // The file is in a submodule, and the object is its old commit.
        let inner = own.strip_prefix(tracked).unwrap_or(own).display();
        Ok(git::run(&self.root.join(tracked), &["cat-file", "blob", &format!("{object}:{inner}")]).ok())
    }
}
