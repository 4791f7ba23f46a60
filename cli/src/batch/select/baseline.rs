//! Baselines: the findings that a project has chosen to live with for now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use sysm_calculus::{Diagnostic, Source};

use crate::files::input;
use crate::files::replace;
use crate::outcome::{Reason, describe_io};
use crate::output::fingerprint;
use crate::output::render::json::on_new_line;

/// The newest format that this release reads. Members that it doesn't know are ignored.
const VERSION: u64 = 1;

/// Which of `Entry::neighbours` must agree in each round of matching, from the strictest round to the loosest.
const NEIGHBOURS_BY_ROUND: &[&[usize]] = &[&[0, 1, 2], &[0, 1], &[0, 2], &[0], &[2], &[1], &[]];

/// Findings with equal keys are told apart only by their neighbours.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    code: String,
    name: String,
    line_hash: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    /// From the baseline's folder.
    file: String,
    #[serde(flatten)]
    key: Key,
    neighbours: [String; 3],
}

impl Entry {
    fn new(file: &str, source: &Source, finding: &Diagnostic) -> Self {
        let key = Key {
            code: finding.code.name().into(),
            name: fingerprint::name(source, finding),
            line_hash: fingerprint::line_hash(source, finding),
        };
        Entry { file: file.into(), key, neighbours: fingerprint::neighbours(source, finding) }
    }
}

fn folder_of(baseline: &Path) -> Result<PathBuf, Reason> {
    let folder = std::path::absolute(baseline).and_then(|path| path.with_file_name("").canonicalize());
    folder.map_err(|error| format!("{}: {}", baseline.display(), describe_io(&error)))
}

/// A file is named from the baseline's folder. One outside that is named from its repository or the current folder.
fn name_of(path: &Path, folder: &Path) -> String {
    let path = match path.canonicalize() {
        Ok(canonical) if !input::is_stdin(path) => canonical,
        _ => return input::name(path).into(),
    };
    let current = std::env::current_dir().unwrap_or_default();
    let repository = path.ancestors().find(|folder| folder.join(".git").exists());
    let within =
        [folder].into_iter().chain(repository).chain([&*current]).find_map(|root| path.strip_prefix(root).ok());
    within.unwrap_or(&path).to_string_lossy().into()
}

pub(super) struct Baseline {
    folder: PathBuf,
    files: BTreeMap<String, Vec<Entry>>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Reason> {
        let fail = |reason: &dyn std::fmt::Display| format!("{}: {reason}", path.display());
        let text = std::fs::read_to_string(path).map_err(|error| fail(&input::unreadable(error)))?;
        let malformed = |error: serde_json::Error| fail(&format!("it isn't a baseline: {error}"));
        let mut json: BTreeMap<String, serde_json::Value> =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(malformed)?;
        if json.get("version").and_then(serde_json::Value::as_u64) > Some(VERSION) {
            return Err(fail(&"this version of the baseline needs a newer sysm"));
        }
        let entries: Vec<Entry> =
            serde_json::from_value(json.remove("findings").unwrap_or_default()).map_err(malformed)?;
        let mut files = BTreeMap::<String, Vec<Entry>>::new();
        for entry in entries {
            files.entry(entry.file.clone()).or_default().push(entry);
        }
        Ok(Baseline { folder: folder_of(path)?, files })
    }

    /// Each entry stands for one finding. Where several look alike, it is the one with the most neighbours in common.
    pub fn remove_known(&self, path: &Path, source: &Source, findings: &mut Vec<Diagnostic>) {
        let name = name_of(path, &self.folder);
        let found = Vec::from_iter(findings.iter().map(|finding| Entry::new(&name, source, finding)));
        // A file that the baseline lacks may be one that was renamed.
        let is_gone = |file: &String| !self.folder.join(file).exists() && !Path::new(file).exists();
        let renamed = || self.files.iter().filter(|(file, _)| is_gone(file)).flat_map(|(_, entries)| entries).collect();
        let mut known: Vec<&Entry> = self.files.get(&name).map_or_else(renamed, |entries| entries.iter().collect());
        let mut is_known = vec![false; found.len()];
        for &compared in NEIGHBOURS_BY_ROUND {
            // A key alone is too little to take this file for a renamed one.
            if compared.is_empty() && !self.files.contains_key(&name) {
                continue;
            }
            let key = |entry: &Entry| {
                (entry.key.clone(), Vec::from_iter(compared.iter().map(|&at| entry.neighbours[at].clone())))
            };
            let mut unmatched = BTreeMap::<_, Vec<usize>>::new();
            for at in (0..found.len()).rev().filter(|&at| !is_known[at]) {
                unmatched.entry(key(&found[at])).or_default().push(at);
            }
            known.retain(|entry| match unmatched.get_mut(&key(entry)).and_then(Vec::pop) {
                Some(at) => {
                    is_known[at] = true;
                    false
                }
                None => true,
            });
        }
        let mut is_known = is_known.into_iter();
        findings.retain(|_| is_known.next() == Some(false));
    }
}

pub(super) struct Recorder {
    path: PathBuf,
    folder: PathBuf,
    entries: Mutex<Vec<Entry>>,
}

impl Recorder {
    pub fn new(path: &Path) -> Result<Self, Reason> {
        // A source file given here by mistake must not be overwritten. The test is loose, to allow merge conflicts.
        let is_baseline = |text: &str| {
            text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '<']) && text.contains("\"findings\"")
        };
        if std::fs::read(path).is_ok_and(|old| !old.is_empty() && !is_baseline(&String::from_utf8_lossy(&old))) {
            return Err(format!("{}: not written, since it isn't a baseline", path.display()));
        }
        Ok(Recorder { path: path.into(), folder: folder_of(path)?, entries: Mutex::default() })
    }

    pub fn record(&self, path: &Path, source: &Source, findings: &[Diagnostic]) {
        let name = name_of(path, &self.folder);
        let entries = findings.iter().map(|finding| Entry::new(&name, source, finding));
        self.entries.lock().unwrap_or_else(PoisonError::into_inner).extend(entries);
    }

    /// One finding on each line, in an order that moved code doesn't change. Gives their number and the file.
    pub fn write(self) -> Result<(usize, PathBuf), Reason> {
        let mut entries = self.entries.into_inner().unwrap_or_else(PoisonError::into_inner);
        entries.sort();
        let lines = Vec::from_iter(entries.iter().map(on_new_line)).join(",");
        let text = format!("{{\"version\":{VERSION},\"findings\":[{lines}\n]}}\n");
        replace::create(&self.path, text.as_bytes()).map_err(|reason| format!("{}: {reason}", self.path.display()))?;
        Ok((entries.len(), self.path))
    }
}
