//! Baselines: the findings that a project has chosen to live with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use sysm_base::host::Hosts;
use sysm_base::{Code, Diagnostic, FileError, Severity, Source, counted};

use crate::json::on_new_line;
use crate::read::{self, describe_io, read_text};
use crate::replace::Output;
use crate::{fingerprint, git};

/// The newest format that this release reads. Members that it doesn't know are ignored.
const VERSION: u64 = 1;

/// Which of `Entry::neighbours` must agree in each round of matching, from the strictest round to the loosest.
const NEIGHBOURS_BY_ROUND: &[&[usize]] = &[&[0, 1, 2], &[0, 1], &[0, 2], &[0], &[2], &[1], &[]];

#[derive(Debug, thiserror::Error)]
enum BaselineError {
    #[error("it isn't a baseline: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("this version of the baseline needs a newer sysm")]
    TooNew,
    #[error("{}", describe_io(.0))]
    NoFolder(std::io::Error),
}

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

fn folder_of(baseline: &Path) -> Result<PathBuf, FileError> {
    let folder = std::path::absolute(baseline).and_then(|path| path.with_file_name("").canonicalize());
    folder.map_err(|error| FileError::new(baseline, BaselineError::NoFolder(error)))
}

/// A file is named from the baseline's folder. One outside that is named from its repository or the current folder.
fn name_of(path: &Path, folder: &Path) -> String {
    let path = match path.canonicalize() {
        Ok(canonical) if !read::is_stdin(path) => canonical,
        _ => return read::name(path).into(),
    };
    let current = std::env::current_dir().unwrap_or_default();
    let repository = git::root_above(&path);
    let within =
        [folder].into_iter().chain(repository).chain([&*current]).find_map(|root| path.strip_prefix(root).ok());
    within.unwrap_or(&path).to_string_lossy().into()
}

/// Whether no file has the name that a baseline in `folder` gives it.
fn is_gone(file: &str, folder: &Path) -> bool {
    !folder.join(file).exists() && !Path::new(file).exists()
}

fn parse(text: &str) -> Result<Vec<Entry>, BaselineError> {
    let mut json: BTreeMap<String, serde_json::Value> = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    if json.get("version").and_then(serde_json::Value::as_u64) > Some(VERSION) {
        return Err(BaselineError::TooNew);
    }
    Ok(serde_json::from_value(json.remove("findings").unwrap_or_default())?)
}

pub struct Baseline {
    folder: PathBuf,
    files: BTreeMap<String, Vec<Entry>>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let entries = parse(&read_text(path)?).map_err(|error| FileError::new(path, error))?;
        let mut files = BTreeMap::<String, Vec<Entry>>::new();
        for entry in entries {
            files.entry(entry.file.clone()).or_default().push(entry);
        }
        Ok(Baseline { folder: folder_of(path)?, files })
    }

    /// Each entry stands for one finding. Where several look alike, it is the one with the most neighbours in common.
    pub(super) fn remove_known(&self, path: &Path, source: &Source, findings: &mut Vec<Diagnostic>) {
        let name = name_of(path, &self.folder);
        let found = Vec::from_iter(findings.iter().map(|finding| Entry::new(&name, source, finding)));
        // A file that the baseline lacks may be one that was renamed.
        let gone = self.files.iter().filter(|(file, _)| is_gone(file, &self.folder));
        let renamed = || gone.flat_map(|(_, entries)| entries).collect();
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
            known.retain(|entry| {
                let matched = unmatched.get_mut(&key(entry)).and_then(Vec::pop);
                matched.inspect(|&at| is_known[at] = true).is_none()
            });
        }
        let mut is_known = is_known.into_iter();
        findings.retain(|_| is_known.next() == Some(false));
    }
}

/// The test is loose, to allow merge conflicts.
const BASELINE: Output = Output {
    name: "a baseline",
    recognises: |_, text| {
        text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '<']) && text.contains("\"findings\"")
    },
};

/// Rewrites a baseline. An old entry goes only if this run shows that its finding has.
pub struct Recorder {
    hosts: &'static Hosts,
    path: PathBuf,
    folder: PathBuf,
    old: Vec<Entry>,
    /// The files of this run, by name.
    files: Mutex<BTreeMap<String, Recorded>>,
}

#[derive(Default)]
struct Recorded {
    entries: Vec<Entry>,
    /// For a file of a project, the hashes that a hint on each of its lines would have.
    lines: Option<BTreeSet<String>>,
}

impl Recorder {
    pub fn new(path: &Path, hosts: &'static Hosts) -> Result<Self, FileError> {
        let text = String::from_utf8_lossy(&BASELINE.replaceable(path, hosts)?.unwrap_or_default()).into_owned();
        let old = if text.is_empty() || text.lines().any(|line| line.starts_with("<<<<<<<")) {
            // Both sides of a merge conflict count.
            let entries =
                text.lines().filter_map(|line| serde_json::from_str(line.trim_end().trim_end_matches(',')).ok());
            Vec::from_iter(BTreeSet::from_iter(entries))
        } else {
            parse(&text).map_err(|error| FileError::new(path, error))?
        };
        Ok(Recorder { hosts, path: path.into(), folder: folder_of(path)?, old, files: Mutex::default() })
    }

    pub(super) fn record(&self, path: &Path, source: &Source, findings: &[Diagnostic]) {
        let name = name_of(path, &self.folder);
        let entries = Vec::from_iter(findings.iter().map(|finding| Entry::new(&name, source, finding)));
        let lines = (self.hosts.is_in_project(path) && !self.old.is_empty())
            .then(|| fingerprint::line_hashes(source).collect());
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let file = files.entry(name).or_default();
        file.entries.extend(entries);
        file.lines = lines;
    }

    /// One finding on each line, in an order that moved code doesn't change. Gives a line on what it did.
    pub fn write(self, paths: &[PathBuf], is_sought: impl Fn(Code) -> bool) -> Result<String, FileError> {
        let files = self.files.into_inner().unwrap_or_else(PoisonError::into_inner);
        let folders = paths.iter().filter(|path| path.is_dir());
        let folders = Vec::from_iter(folders.map(|path| (path, name_of(path, &self.folder))));
        let is_removed = |file: &str| {
            let lacks_it = |(path, name): &(&PathBuf, String)| {
                Path::new(file).strip_prefix(name).is_ok_and(|own| own.is_relative() && !path.join(own).exists())
            };
            is_gone(file, &self.folder) && folders.iter().any(lacks_it)
        };
        let is_covered = |entry: &Entry| {
            let code = Code::ALL.iter().find(|code| code.name() == entry.key.code).filter(|&&code| is_sought(code));
            code.is_some_and(|code| match files.get(&entry.file) {
                // Other options, such as --signatures, may still find it for as long as its line stands.
                Some(Recorded { lines: Some(lines), .. }) if code.severity() == Severity::Hint => {
                    !lines.contains(&entry.key.line_hash)
                }
                Some(_) => true,
                None => is_removed(&entry.file),
            })
        };
        let mut entries = Vec::from_iter(files.values().flat_map(|file| &file.entries));
        let (found, mut unmatched, mut removed) = (entries.len(), BTreeMap::<_, usize>::new(), 0);
        entries.iter().for_each(|entry| *unmatched.entry((&entry.file, &entry.key)).or_default() += 1);
        for entry in &self.old {
            match unmatched.get_mut(&(&entry.file, &entry.key)) {
                Some(count @ 1..) => *count -= 1,
                _ if is_covered(entry) => removed += 1,
                _ => entries.push(entry),
            }
        }
        entries.sort();
        let lines = Vec::from_iter(entries.iter().map(on_new_line)).join(",");
        let text = format!("{{\"version\":{VERSION},\"findings\":[{lines}\n]}}\n");
        BASELINE.write(&self.path, text.as_bytes(), self.hosts)?;
        let mut headline = format!("Recorded {} in {}", counted(found, "finding"), self.path.display());
        if entries.len() > found {
            headline += &format!("; kept {} that this run doesn't cover", entries.len() - found);
        }
        if removed > 0 {
            headline += &format!("; removed {removed} that it no longer finds");
        }
        Ok(headline)
    }
}
