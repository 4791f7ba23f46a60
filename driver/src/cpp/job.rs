//! One translation unit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_calculus::flow::{Bid, Effect, Site};
use sysm_calculus::{Diagnostic, Edit, Span};
use sysm_cpp::{Body, Command, Failure, Linkage, LoweredFile, Reliance, Request};
use sysm_ilcr::Choice;

use crate::errors::Teller;
use crate::{explain, moves};

/// What a [`Job`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Task {
    /// Uses after a move.
    Check,
    /// Those, and the copies that can be moves.
    Infer,
    /// Those, and the lowered form of each function.
    Explain,
}

/// The analysis of one translation unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    /// How it is compiled.
    pub command: Command,
    /// What to find.
    pub task: Task,
    /// The headers to report on too, by their canonical paths.
    pub headers: BTreeSet<PathBuf>,
    /// Files to read from memory instead of the disk.
    pub unsaved: Vec<(PathBuf, Vec<u8>)>,
    /// Whether z3 must prove each move.
    pub verify: bool,
    /// Whether to offer moves that rest on more than the documented assumptions.
    pub unsafe_fixes: bool,
    /// Whether to declare `const&` the copies that are only read.
    pub refs: bool,
}

/// What becomes of a copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// These edits make it a move.
    Move(Vec<Edit>),
    /// These edits make its target a `const&`.
    Alias(Vec<Edit>),
    /// It stays, for this reason.
    Stays(String),
}

/// A copy from a variable or a field.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CopySite {
    /// The name of its source.
    pub span: Span,
    /// The type that it copies.
    pub type_name: String,
    /// Whether it is in a loop.
    pub in_loop: bool,
    /// What becomes of it.
    pub verdict: Verdict,
    /// The later use that keeps it, and a sentence on that.
    pub keeper: Option<(Span, String)>,
    /// Why its move is an unsafe fix.
    pub doubt: Option<String>,
    /// A move would save nothing.
    pub(crate) is_cheap: bool,
    pub(crate) is_in_macro: bool,
    pub(super) reliances: Vec<Reliance>,
}

impl CopySite {
    pub(super) fn is_edited(&self) -> bool {
        !matches!(self.verdict, Verdict::Stays(_))
    }

    /// Makes this verdict hold for another reading of the same text too.
    pub(super) fn agree_with(&mut self, other: &CopySite) {
        if self.is_edited() && !other.is_edited() {
            *self = other.clone();
        }
        let new: Vec<_> = other.reliances.iter().filter(|reliance| !self.reliances.contains(reliance)).collect();
        self.reliances.extend(new);
        self.doubt = self.doubt.take().or(other.doubt.clone());
    }

    pub(super) fn keep(&mut self, reason: &str) {
        if self.is_edited() {
            self.verdict = Verdict::Stays(reason.into());
        }
    }
}

/// What came of a [`Job`], for [`super::Project::add`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitResult {
    pub(super) files: Vec<FileResult>,
    pub(super) linkage: Linkage,
}

/// What one translation unit says of one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FileResult {
    pub(super) path: PathBuf,
    pub(super) fingerprint: u64,
    pub(super) findings: Vec<Diagnostic>,
    /// By the offset of their names.
    pub(super) copies: BTreeMap<u32, CopySite>,
    pub(super) explanation: String,
}

impl Job {
    /// A job on the main file alone, with proofs.
    pub fn new(command: Command, task: Task) -> Self {
        Job {
            command,
            task,
            headers: BTreeSet::new(),
            unsaved: Vec::new(),
            verify: true,
            unsafe_fixes: false,
            refs: false,
        }
    }

    pub(super) fn request(&self) -> Request {
        let mut request = Request::new(self.command.clone());
        (request.headers, request.unsaved) = (self.headers.clone(), self.unsaved.clone());
        (request.only_moving, request.unsafe_fixes) = (self.task == Task::Check, self.unsafe_fixes);
        request.refs = self.refs;
        request
    }

    /// Runs it in this process, which a crash of libclang would end. See [`super::Worker`].
    pub fn run(&self) -> Result<UnitResult, Failure> {
        let sysm_cpp::LoweredUnit { files, linkage, .. } = sysm_cpp::lower(&self.request())?;
        let mut results: Vec<FileResult> = files.iter().map(|file| self.file(file)).collect();
        super::confirm::by_reparsing(self, &files, &mut results);
        Ok(UnitResult { files: results, linkage })
    }

    fn file(&self, file: &LoweredFile) -> FileResult {
        let mut result = FileResult {
            path: file.path.clone(),
            fingerprint: LoweredFile::fingerprint(&file.bytes),
            ..FileResult::default()
        };
        let mut instances = BTreeMap::<Span, Vec<(&Body, BTreeSet<u32>)>>::new();
        for body in &file.bodies {
            let mut violations = sysm_analysis::violations(&body.graph);
            violations.retain(|violation| !sysm_theories::is_ruled_out(&body.graph, violation.demand));
            let teller = Teller { source: &file.source, pragmas: &file.pragmas, graph: &body.graph, is_cpp: true };
            let copy_instead =
                |site: &Site, error: Diagnostic| error.with_fix(body.copy_at(site).into_iter().flatten());
            result.findings.extend(teller.errors(&violations, &copy_instead));
            if self.task == Task::Explain {
                result.explanation += &explain::body(&file.source, &body.graph, violations.is_empty());
                result.explanation.push('\n');
            }
            if self.task != Task::Check {
                let offsets = self.copies(file, body, violations.is_empty(), &mut result);
                instances.entry(body.graph.span()).or_default().push((body, offsets));
            }
        }
        // One piece of text serves every instantiation, so it has to suit those in which it is no such copy.
        for bodies in instances.values() {
            let is_unsuited = |offset: &&u32| {
                bodies.iter().any(|(body, own)| !own.contains(offset) && !body.is_trivial_copy(**offset))
            };
            for offset in bodies.iter().flat_map(|(_, offsets)| offsets).filter(is_unsuited) {
                result
                    .copies
                    .entry(*offset)
                    .and_modify(|copy| copy.keep("another instantiation of the template differs"));
            }
        }
        result
    }

    /// Adds the copies of `body` to `result`, and gives their offsets.
    fn copies(&self, file: &LoweredFile, body: &Body, is_safe: bool, result: &mut FileResult) -> BTreeSet<u32> {
        let (graph, mut offsets) = (&body.graph, BTreeSet::new());
        let (proved, unproved) =
            if is_safe { moves::find(&file.source, graph, self.verify) } else { Default::default() };
        result.findings.extend(unproved);
        let choices = sysm_ilcr::choose(graph);
        for (index, op) in graph.ops().iter().enumerate() {
            let Effect::Take(id) = op.effect else { continue };
            let site = graph.site(id);
            if site.bid != Bid::Copy {
                continue;
            }
            let keeper = if let (Choice::Kept(keeper), None) = (choices[id.index()], &site.pinned) {
                Some(keeper)
            } else {
                None
            };
            let alias = body.alias_at(id);
            if alias
                .is_some_and(|(_, rivals)| !proved.contains(&id) || rivals.iter().any(|rival| proved.contains(rival)))
            {
                continue;
            }
            let verdict = match (&site.pinned, choices[id.index()]) {
                _ if let Some((edits, _)) = alias => Verdict::Alias(edits.into()),
                _ if proved.contains(&id) => Verdict::Move(body.move_at(id).into()),
                (Some(reason), _) => Verdict::Stays(reason.to_string()),
                (_, Choice::Kept(_)) => Verdict::Stays("the source may be used again".into()),
                (_, Choice::Unreachable) => Verdict::Stays("no path reaches it".into()),
                _ if is_safe => Verdict::Stays("z3 didn't prove the move".into()),
                _ => Verdict::Stays("the function has a use after a move".into()),
            };
            let copy = CopySite {
                span: site.span,
                type_name: body.type_at(id).into(),
                in_loop: graph.regions_around(index).any(|(_, region)| region.is_loop),
                verdict,
                keeper: keeper.map(|keeper| {
                    (graph.ops()[keeper.op].span, explain::keeping_use(&file.source, graph, index, keeper))
                }),
                doubt: body.doubt_at(id).map(String::from),
                is_cheap: body.is_cheap_at(id),
                is_in_macro: body.is_in_macro_at(id),
                reliances: body.reliances_at(id).into(),
            };
            offsets.insert(site.span.start);
            // A fold or a template can run one piece of text twice, and a move has to suit both.
            result.copies.entry(site.span.start).and_modify(|known| known.agree_with(&copy)).or_insert(copy);
        }
        offsets
    }
}
