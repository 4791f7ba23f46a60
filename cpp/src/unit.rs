//! One translation unit, from its command to the bodies of the files that are wanted.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use clang_sys::*;
use serde::{Deserialize, Serialize};
use sysm_calculus::{Pragmas, Source};

use crate::body::{Body, Draft};
use crate::clang::{self, Cursor, File, Node, Unit};
use crate::context::{Callee, Context};
use crate::index::may_override;
use crate::reason::Reason;
use crate::{Command, Linkage, is_header};

/// What to read.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    /// How the translation unit is compiled.
    pub command: Command,
    /// The files to lower besides the main one, by their canonical paths. System headers never are.
    pub headers: BTreeSet<PathBuf>,
    /// Files to read from memory instead of the disk.
    pub unsaved: Vec<(PathBuf, Vec<u8>)>,
    /// Leaves out the functions that move nothing, which can have no use after a move.
    pub only_moving: bool,
    /// Leaves unpinned the copies whose move is likely to be right, and isn't proved.
    pub unsafe_fixes: bool,
    /// Adds a site for each variable that might be declared `const&`. See [`Body::alias_at`].
    pub refs: bool,
}

impl Request {
    /// Every function of the main file.
    pub fn new(command: Command) -> Self {
        Request {
            command,
            headers: BTreeSet::new(),
            unsaved: Vec::new(),
            only_moving: false,
            unsafe_fixes: false,
            refs: false,
        }
    }
}

/// One translation unit.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoweredUnit {
    /// The main file, then the wanted headers that it includes.
    pub files: Vec<LoweredFile>,
    /// What its functions keep of their arguments. It is empty under [`Request::only_moving`].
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

/// Why a translation unit wasn't lowered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// One line.
    pub reason: String,
    /// The wanted files that it includes, as far as the compiler got.
    pub includes: Vec<PathBuf>,
    /// The file and the offset of each compiler error.
    pub errors: Vec<(PathBuf, u32)>,
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Failure { reason, ..Failure::default() }
    }
}

/// The libclang that would be used, or a line on what to install.
pub fn find_libclang() -> Result<PathBuf, String> {
    clang::load()
}

/// Parses a translation unit and lowers the wanted files, the main one first.
///
/// libclang can crash, and needs a stack of several megabytes. Run this in a process of its own where that matters.
pub fn lower(request: &Request) -> Result<LoweredUnit, Failure> {
    clang::load()?;
    let command = &request.command;
    let unit = Unit::parse(&command.file, &command.clang_flags(), &request.unsaved)?;
    let path_of = |file: File| {
        let path = command.directory.join(unit.path(file));
        path.canonicalize().unwrap_or(path)
    };
    let own = unit.files().into_iter().enumerate().filter(|&(index, file)| index == 0 || !unit.is_system(file));
    let wanted: Vec<(File, PathBuf)> = own
        .map(|(index, file)| (index, file, path_of(file)))
        .filter(|(index, _, path)| *index == 0 || request.headers.contains(path))
        .map(|(_, file, path)| (file, path))
        .collect();
    let errors = unit.errors();
    if let Some(first) = errors.first() {
        return Err(Failure {
            reason: format!("it doesn't compile: {}", first.text),
            includes: wanted.into_iter().map(|(_, path)| path).collect(),
            errors: errors.iter().filter_map(|error| error.at).map(|at| (path_of(at.file), at.offset)).collect(),
        });
    }
    let may_move = |file: File| !request.only_moving || mentions_a_move(crate::source_of(unit.contents(file)).text());
    let context = Context::new(&unit, request);
    let searched: Vec<File> = wanted.iter().map(|&(file, _)| file).filter(|&file| may_move(file)).collect();
    let is_wanted = |function| {
        let extent = context.extent(function).filter(|(file, _)| searched.contains(file));
        extent
            .is_some_and(|(file, span)| !request.only_moving || mentions_a_move(context.text(file).source.slice(span)))
    };
    let functions = if searched.is_empty() { &[][..] } else { &context.index().functions };
    let mut drafts: Vec<Draft<'_>> = functions
        .iter()
        .filter(|&&function| is_wanted(function))
        .filter_map(|&function| crate::lower::lower(&context, &Node::new(function)))
        .collect();
    let out_of_sight = if drafts.is_empty() { BTreeSet::new() } else { named_out_of_sight(&context) };
    drafts.iter_mut().for_each(|draft| apply_unit_facts(&context, draft, wanted.first(), &out_of_sight));
    let file = |(file, path): &(File, PathBuf)| {
        let text = context.text(*file);
        let bodies = drafts
            .extract_if(.., |draft| draft.file == *file)
            .map(|draft| Body::new(draft, &text.source, request.unsafe_fixes));
        LoweredFile {
            path: path.clone(),
            bytes: unit.contents(*file).into(),
            source: text.source.clone(),
            pragmas: text.pragmas.clone(),
            bodies: bodies.collect(),
        }
    };
    let files = wanted.iter().map(file).collect();
    let linkage = if request.only_moving { Linkage::default() } else { linkage(&context, searched.first()) };
    Ok(LoweredUnit { files, linkage })
}

/// What the functions of the main file keep. Callers see for themselves those that a header defines.
fn linkage<'u>(context: &Context<'u>, main: Option<&File>) -> Linkage {
    let index = context.index();
    let is_exported = |function: &&Cursor<'u>| {
        function.is_function()
            && !index.instantiated.contains(function)
            && function.location().is_some_and(|at| Some(&at.file) == main)
    };
    let entry = |&function: &Cursor<'u>| match context.callee(function) {
        Callee::Seen(summary) => Some((function.identity(), summary.fates(function.identity()))),
        _ => None,
    };
    Linkage(index.functions.iter().filter(is_exported).filter_map(entry).collect())
}

/// A macro can hide the word, and with it an alarm.
fn mentions_a_move(text: &str) -> bool {
    ["move", "MOVE", "forward", "FORWARD", "FWD", "&&>", "&& >"].iter().any(|word| text.contains(word))
}

/// The compiler and the library call these on their own, where the tree doesn't show it.
fn is_called_implicitly(function: Cursor<'_>) -> bool {
    let name = function.name();
    may_override(function)
        || name.starts_with("operator")
        || matches!(&*name, "begin" | "end" | "swap")
        || matches!(function.kind(), CXCursor_Destructor | CXCursor_FieldDecl)
        || (function.kind() == CXCursor_Constructor && function.argument_count() == 0)
        || function.is_copy_constructor()
        || function.is_move_constructor()
}

/// Without the `<T>` that a template's constructor has.
fn bare_name(function: Cursor<'_>) -> String {
    function.name().split('<').next().unwrap_or_default().into()
}

/// The words of the templates that may be instantiated out of sight, and of all that those may name in turn.
fn named_out_of_sight(context: &Context<'_>) -> BTreeSet<String> {
    let (index, built) = (context.index(), context.built_out_of_sight.borrow());
    let is_built = |pattern: Cursor<'_>| {
        let class = pattern.parent().filter(|_| pattern.kind() == CXCursor_Constructor);
        built.iter().any(|&each| each == pattern || Some(each) == class)
    };
    let (mut pending, mut others): (Vec<_>, Vec<_>) =
        index.patterns.iter().copied().partition(|&pattern| is_called_implicitly(pattern) || is_built(pattern));
    pending.extend(&index.generic);
    let mut words = BTreeSet::new();
    while !pending.is_empty() {
        for code in pending {
            let definition = code.definition().filter(|_| !code.is_expression()).unwrap_or(code);
            let Some((file, span)) = context.extent(definition) else { continue };
            let text = context.text(file);
            words.extend(text.words(span).skip_while(|word| !matches!(*word, "{" | ":" | "=")).map(String::from));
        }
        pending = others.extract_if(.., |pattern| words.contains(&bare_name(*pattern))).collect();
    }
    words
}

/// What is known only once every function has been read.
fn apply_unit_facts<'u>(
    context: &Context<'u>,
    draft: &mut Draft<'u>,
    main: Option<&(File, PathBuf)>,
    out_of_sight: &BTreeSet<String>,
) {
    let function = draft.function;
    let has_unseen_instances = context.index().instantiated.contains(&function) && {
        let templates = [function.template(), function.parent().and_then(Cursor::template)];
        let text = context.text(draft.file);
        let is_explicit = text
            .tokens
            .windows(2)
            .any(|pair| text.of(&pair[0]) == "template" && matches!(text.of(&pair[1]), "class" | "struct" | "void"));
        let is_implicit = is_called_implicitly(function) || out_of_sight.contains(&bare_name(function));
        let is_shared =
            main.is_none_or(|(file, path): &(File, PathBuf)| *file != draft.file || is_header(Path::new(path)));
        is_shared
            || is_explicit
            || is_implicit
            || templates.iter().flatten().any(|template| context.built_out_of_sight.borrow().contains(template))
    };
    for site in &mut draft.sites {
        let is_lent = site.parameter.is_some_and(|index| {
            context.lent_parameters.borrow().contains(&(function.canonical(), index))
                || context.index().has_address_taken(function)
        });
        let reasons = [
            site.reason,
            is_lent.then_some(Reason::CallerReads),
            has_unseen_instances.then_some(Reason::OtherInstantiation),
        ];
        site.reason = reasons.into_iter().flatten().min();
    }
}
