//! A K3 program, from its text to System M.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sysm_base::{Code, Diagnostic, Source, Span};
use sysm_calculus::Program as SystemM;
use sysm_k3_syntax::tree::At;
use sysm_semantics::{Ending, Fault};
use sysm_system_m::EditMap;

use crate::declarations::Declarations;
use crate::files::{Files, error};
use crate::lower::{self, Lowered, Options};
use crate::types::{self, Context};
use crate::{expand, include};

/// Every pass recurses through the program's nesting, which is bounded.
const STACK: usize = 256 << 20;

/// A program with its includes, expanded and checked.
pub struct Program {
    declarations: Declarations,
    errors: Vec<Diagnostic>,
}

/// A program in System M.
pub struct Translated {
    pub lowered: Lowered,
    /// The text of `lowered`.
    pub program: SystemM,
}

impl Program {
    /// Reads the program whose main file has this text, and looks for its includes in `folders`.
    pub fn read(path: &Path, text: String, folders: &[PathBuf]) -> Program {
        stacker::grow(STACK, || {
            let include::Parsed { files, declarations: parsed, mut errors } = include::parse(path, text, folders);
            // A file that is missing would only cause more errors.
            let is_whole = errors.iter().all(|error| error.code == Code::Syntax);
            let syntax_errors = in_order(errors.clone());
            let mut declarations = Declarations { files, syntax_errors, ..Declarations::default() };
            errors.extend(parsed.into_iter().filter_map(|declaration| declarations.add(declaration).err()));
            let unexpanded = if is_whole { expand::expand(&mut declarations) } else { Vec::new() };
            if is_whole && unexpanded.is_empty() {
                errors.extend(types::check(&Context::new(&declarations)));
            }
            errors.extend(unexpanded);
            Program { declarations, errors: in_order(errors) }
        })
    }

    pub fn files(&self) -> &Files {
        &self.declarations.files
    }

    /// The roles in the settings of the `peers` that name none of its sources.
    pub fn idle_roles<'s>(&self, peers: &'s [Vec<String>]) -> BTreeSet<&'s str> {
        let roles = |texts: &'s Vec<String>| match &texts[..] {
            [_, _address, has_role, count, rest @ ..] if has_role == "1" => &rest[..count.parse().unwrap_or(0)],
            _ => &[],
        };
        peers
            .iter()
            .flat_map(roles)
            .map(String::as_str)
            .filter(|role| !self.declarations.sources.contains_key(*role))
            .collect()
    }

    /// Gives its errors if it has any. They may lie in any of its files.
    pub fn translate(&self, options: Options) -> Result<Translated, Vec<Diagnostic>> {
        if !self.errors.is_empty() {
            return Err(self.errors.clone());
        }
        let lowered =
            stacker::grow(STACK, || lower::lower(&Context::new(&self.declarations), options)).map_err(in_order)?;
        match SystemM::parse_hosted(lowered.text.text.clone()) {
            Ok(program) => Ok(Translated { lowered, program }),
            Err(sysm_calculus::Refusal::TooDeep { line }) => {
                let at = lowered.text.lines.get(line as usize - 1).copied().flatten().unwrap_or_default();
                let message = format!("branches and loops nest past the limit of {} here", sysm_calculus::MAX_NESTING);
                Err(vec![error(Code::Static, at, message)])
            }
            Err(refusal) => Err(vec![error(Code::Static, At::default(), refusal.to_string())]),
        }
    }
}

impl Translated {
    /// Where in K3 a line of the System M comes from. Its lines stay as they are when it is given bids.
    pub fn origin(&self, line: u32) -> Option<At> {
        self.lowered.text.lines.get(line as usize - 1).copied().flatten().filter(|at| at.span != Span::default())
    }

    /// A fault in `source`, the System M that ran, as one in K3. Its span is empty if it has no place there.
    pub fn blame(&self, Fault { ending, diagnostic, stack, .. }: &Fault, source: &Source) -> Diagnostic {
        let at = [diagnostic.span].iter().chain(stack).find_map(|span| self.origin(source.line(span.start)));
        Diagnostic {
            // Any other help speaks of System M.
            help: diagnostic.help.clone().filter(|_| *ending == Ending::Limit),
            ..error(diagnostic.code, at.unwrap_or_default(), &diagnostic.message)
        }
    }

    /// The program with the moves and aliases that the machine needs. The compiler chooses its own.
    pub fn with_bids(&self) -> SystemM {
        self.with_mapped_bids().0
    }

    pub(crate) fn with_mapped_bids(&self) -> (SystemM, EditMap) {
        let options = sysm_system_m::InferOptions { verify: false, refs: true };
        let edits = sysm_system_m::infer(&self.program, &options).edits;
        (self.program.edited(&edits).expect("bids add no nesting"), EditMap::of(&edits))
    }
}

/// A splice repeats the errors of what it splices.
fn in_order(mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    errors.sort_by(|one, other| (one.span, &one.message).cmp(&(other.span, &other.message)));
    errors.dedup_by(|one, other| one.span == other.span && one.message == other.message);
    errors
}
