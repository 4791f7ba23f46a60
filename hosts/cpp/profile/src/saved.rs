//! A profile as JSON, which `infer` and the editor read back. Members may be added, and unknown ones are ignored.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sysm_base::{Cost, Metric, Source, Span};
use xxhash_rust::xxh3::Xxh3;

use crate::file::{Mode, ProfiledFile};
use crate::measurement::{CostlyCopy, Measurement};

/// The newest format that this release reads.
const VERSION: u32 = 1;

/// docs/profile.md describes each member.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedProfile {
    version: u32,
    #[serde(default, rename = "cost")]
    pub metric: Metric,
    total: Cost,
    copies: Cost,
    removable: Removable,
    notes: Vec<String>,
    sites: Vec<Site>,
    edits: Vec<Edit>,
    /// The fingerprint of each file's text, by its name.
    files: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Removable {
    moves: Cost,
    refs: Cost,
    signatures: Cost,
}

#[derive(Debug, Serialize, Deserialize)]
struct Site {
    file: String,
    line: u32,
    column: u32,
    #[serde(flatten)]
    cost: Cost,
    fixable: bool,
    command: Option<String>,
    message: String,
    estimated: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Edit {
    mode: Mode,
    file: String,
    line: u32,
    column: u32,
    #[serde(flatten)]
    saving: Cost,
}

/// What one file's edits save, by the line and column of their findings.
pub type Savings = BTreeMap<(u32, u32), Cost>;

#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    #[error("it isn't a C++ profile from `sysm profile --output-format json`: {0}")]
    NotOne(#[from] serde_json::Error),
    #[error("this version of a profile needs a newer sysm")]
    TooNew,
}

/// A file has changed since it was profiled.
#[derive(Debug)]
pub struct OtherText;

/// Line endings and a byte-order mark make no difference to it.
fn fingerprint(source: &Source) -> String {
    let mut hasher = Xxh3::new();
    for line in source.text().trim_start_matches('\u{feff}').lines() {
        hasher.update(line.as_bytes());
        hasher.update(b"\n");
    }
    format!("{:016x}", hasher.digest())
}

impl SavedProfile {
    /// `notes` say what the figures leave out.
    pub fn new(measurement: &Measurement, files: &[ProfiledFile], notes: &[String]) -> Self {
        let place = |file: usize, span: Span| {
            let at = files[file].source().position(span.start);
            (files[file].name.clone(), at.line, at.column)
        };
        let site = |site: &CostlyCopy| {
            let (file, line, column) = place(site.file, site.span);
            Site {
                file,
                line,
                column,
                cost: site.cost,
                fixable: site.fix(Mode::Signatures).is_some(),
                command: site.fixes.first().map(|fix| fix.mode.command().into()),
                message: site.advice.clone(),
                estimated: site.doubt.map(String::from),
            }
        };
        let mut edits = Vec::new();
        for mode in Mode::ALL {
            let mut savings = BTreeMap::<(usize, Span), Cost>::new();
            for fix in measurement.sites.iter().filter_map(|site| site.fix(mode)) {
                fix.findings.iter().for_each(|&finding| *savings.entry(finding).or_default() += fix.saving);
            }
            edits.extend(savings.into_iter().map(|((file, span), saving)| {
                let (file, line, column) = place(file, span);
                Edit { mode, file, line, column, saving }
            }));
        }
        let [moves, refs, signatures] = Mode::ALL.map(|mode| measurement.saving(mode));
        SavedProfile {
            version: VERSION,
            metric: measurement.metric,
            total: measurement.total,
            copies: measurement.copies(),
            removable: Removable { moves, refs, signatures },
            notes: notes.into(),
            sites: measurement.sites.iter().map(site).collect(),
            edits,
            files: files.iter().map(|file| (file.name.clone(), fingerprint(file.source()))).collect(),
        }
    }

    /// Reads what `sysm profile --output-format json` printed for C++.
    pub fn parse(json: &str) -> Result<Self, ParseError> {
        let document: serde_json::Value = serde_json::from_str(json.trim_start_matches('\u{feff}'))?;
        if document["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(ParseError::TooNew);
        }
        Ok(serde_json::from_value(document)?)
    }

    /// What each edit of `mode` saves in the file at the canonical `path`, or `None` if that wasn't profiled.
    pub fn savings(&self, path: &Path, source: &Source, mode: Mode) -> Option<Result<Savings, OtherText>> {
        let costs = |name| {
            let edits = self.edits.iter().filter(|edit| edit.mode == mode && edit.file == name);
            edits.map(|edit| ((edit.line, edit.column), edit.saving)).collect()
        };
        Some(self.name_of(path, source)?.map(costs))
    }

    /// What each copy in that file costs.
    pub fn costs(&self, path: &Path, source: &Source) -> Option<Result<Savings, OtherText>> {
        let costs =
            |name| self.sites.iter().filter(|it| it.file == name).map(|it| ((it.line, it.column), it.cost)).collect();
        Some(self.name_of(path, source)?.map(costs))
    }

    /// The file's name in the profile. That was relative to some folder, so only its end can be compared.
    fn name_of(&self, path: &Path, source: &Source) -> Option<Result<&str, OtherText>> {
        let tail = |name: &str| {
            PathBuf::from_iter(Path::new(name).components().filter(|it| matches!(it, Component::Normal(_))))
        };
        let named = self.files.iter().filter(|(name, _)| path.ends_with(tail(name)));
        let (name, known) = named.max_by_key(|(name, _)| tail(name).as_os_str().len())?;
        Some(if *known == fingerprint(source) { Ok(name) } else { Err(OtherText) })
    }
}
