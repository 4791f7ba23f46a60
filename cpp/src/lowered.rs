//! One translation unit as flow graphs, linked by itself. Every function of another unit is then unknown.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_calculus::{Pragmas, Source};
use sysm_facts::{Accepted, FunctionId, Op, Program, Reason, SiteId};
use sysm_loans::Analysis;

use crate::body::{Body, BodyText};
use crate::text::Text;
use crate::unit::{ExtractedFile, extract_with_bytes};
use crate::{Failure, Request};

/// One translation unit.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoweredUnit {
    /// The main file, then the wanted headers that it includes.
    pub files: Vec<LoweredFile>,
    /// It is empty. To link units, give the facts of [`crate::extract`] to one [`Program`].
    pub linkage: Linkage,
}

/// The functions that one file gives to a translation unit.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoweredFile {
    /// Its canonical path.
    pub path: PathBuf,
    /// Its contents, as they were parsed.
    pub bytes: Vec<u8>,
    /// The same as text.
    pub source: Source,
    /// Its `sysm:` and `NOLINT` comments.
    pub pragmas: Pragmas,
    /// Its functions.
    pub bodies: Vec<Body>,
}

impl LoweredFile {
    /// A number that tells whether a file still has the same bytes.
    pub fn fingerprint(bytes: &[u8]) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes)
    }
}

/// Something that a move needs of another translation unit. [`lower`] makes none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reliance {}

/// How far some reliances can be trusted, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Each was shown to hold, or is among the documented assumptions.
    Holds,
    /// One couldn't be shown.
    Doubtful,
    /// A function does keep the address.
    Broken,
}

/// What judges a [`Reliance`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Linkage(BTreeMap<u64, serde_json::Value>);

impl Linkage {
    /// Adds that of another unit.
    pub fn merge(&mut self, other: Linkage) {
        self.0.extend(other.0);
    }

    /// Only a move that relies on nothing is known to hold.
    pub fn judge(&self, reliances: &[Reliance]) -> Trust {
        if reliances.is_empty() { Trust::Holds } else { Trust::Doubtful }
    }
}

/// Parses a translation unit and lowers the wanted files, the main one first.
///
/// libclang can crash, and needs a stack of several megabytes. Run this in a process of its own where that matters.
pub fn lower(request: &Request) -> Result<LoweredUnit, Failure> {
    let (extracted, contents) = extract_with_bytes(request)?;
    let mut program = Program::default();
    program.accepted = if request.unsafe_fixes { Accepted::all() } else { Accepted::default() };
    let ids = program.add(extracted.facts);
    let analysis = Analysis::of(&program);
    let file = |(file, bytes): (ExtractedFile, Vec<u8>)| {
        let Text { source, pragmas, .. } = Text::new(&bytes);
        let wanted = file.bodies.into_iter().filter(|(_, text)| !request.only_moving || !text.moves.is_empty());
        let bodies = wanted.map(|(index, text)| body(&program, &analysis, ids[index], text, &source)).collect();
        LoweredFile { path: file.path, bytes, source, pragmas, bodies }
    };
    Ok(LoweredUnit {
        files: extracted.files.into_iter().zip(contents).map(file).collect(),
        linkage: Linkage::default(),
    })
}

fn body(program: &Program, analysis: &Analysis<'_>, id: FunctionId, text: BodyText, source: &Source) -> Body {
    let (function, mut flow) = (program.function(id), analysis.flow(id));
    // This interface can only spell an edit as two insertions of its own.
    for (index, site) in text.sites.iter().enumerate().filter(|(_, site)| !site.is_plain()) {
        let reason = if site.const_keyword.is_some() { Reason::Const } else { Reason::NotOwned };
        if let Some(site) = flow.sites[index] {
            flow.graph.pin(site, reason.text());
        }
    }
    for site in
        function.sites.iter().zip(&flow.sites).filter(|(site, _)| !site.needs.is_empty()).flat_map(|(_, own)| *own)
    {
        flow.graph.pin(site, Reason::NotOwned.text());
    }
    // Which moves will be made isn't known here, so a reference has to allow for all that might be.
    let copies = function.ops.iter().filter_map(|(op, _)| if let Op::Copy { site, .. } = op { *site } else { None });
    let is_free = |site: &SiteId| flow.sites[site.index()].is_some_and(|site| flow.graph.site(site).pinned.is_none());
    let moves: Vec<SiteId> = copies.filter(is_free).collect();
    for (site, obstacle) in analysis.aliases(id, &moves, &[], &[]) {
        let is_exported =
            text.sites[site.index()].reference.as_ref().is_some_and(|reference| reference.needs_whole_program);
        let reason = obstacle.map(|obstacle| obstacle.reason).or(is_exported.then_some(Reason::CallerReads));
        if let (Some(reason), Some(site)) = (reason, flow.sites[site.index()]) {
            flow.graph.pin(site, reason.text());
        }
    }
    Body::new(function, flow, text, source)
}
