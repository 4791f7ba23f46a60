//! One translation unit, from its tree to its facts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sysm_base::{Pragmas, Source, fingerprint};
use sysm_models::Models;

use crate::body::BodyText;
use crate::costs;
use crate::describe::{Context, Work, describe};
use crate::eligible::{Eligibility, Options, dangling_references, tolerates_dangling};
use crate::preamble::Seen;
use crate::request::{Extracted, ExtractedFile, Failure, Input, Request};
use crate::tree::text::Text;
use crate::tree::{ClangDiagnostic, Cursor, File, Tree, Unit};

/// The most errors whose locations are kept.
const MAX_ERRORS: usize = 1000;

/// The text of a file, and its `sysm:` and `NOLINT` comments.
pub fn text_of(bytes: &[u8]) -> (Source, Pragmas) {
    let Text { source, pragmas, .. } = Text::new(bytes);
    (source, pragmas)
}

/// `hoisted` are the standard headers that a shared preamble has for it, if it was read through one.
pub(crate) fn describe_unit(
    unit: &Unit,
    request: &Request,
    patched: &[(PathBuf, Vec<u8>)],
    hoisted: Option<Vec<Seen>>,
) -> Result<Extracted, Failure> {
    let command = &request.command;
    let path_of = |file: File| {
        let path = command.directory.join(unit.path(file));
        path.canonicalize().unwrap_or(path)
    };
    let (mut inputs, mut wanted) = (Vec::new(), Vec::new());
    for (index, file) in unit.files().into_iter().enumerate() {
        let path = command.directory.join(unit.path(file));
        let bytes = unit.bytes(file);
        command.check_charset(&path, &bytes)?;
        let is_patched = patched.iter().any(|(_, text)| **text == *bytes);
        let original = if is_patched { std::fs::read(&path).ok() } else { None };
        let is_system = index > 0 && (original.is_some() || unit.is_system(file));
        let fingerprint = fingerprint(original.as_deref().unwrap_or(&bytes));
        inputs.push(Input { path, fingerprint, is_system });
        if !is_system {
            let path = path_of(file);
            if index == 0 || !request.only_moving || request.headers.contains(&path) {
                wanted.push((file, path));
            }
        }
    }
    let is_included = hoisted.is_some();
    let as_input =
        |Seen { path, fingerprint }| Input { path: command.directory.join(path), fingerprint, is_system: true };
    inputs.extend(hoisted.into_iter().flatten().map(as_input));
    let (errors, warnings): (Vec<_>, Vec<_>) =
        unit.diagnostics().into_iter().partition(|diagnostic| diagnostic.is_error);
    if let Some(first) = errors.first() {
        let places = |error: &ClangDiagnostic| {
            Vec::from_iter(error.at.iter().chain(&error.notes).map(|at| (path_of(at.file), at.offset)))
        };
        return Err(Failure {
            reason: format!("it doesn't compile: {}", first.text),
            includes: wanted.into_iter().map(|(_, path)| path).collect(),
            errors: errors.iter().take(MAX_ERRORS).map(places).filter(|places| !places.is_empty()).collect(),
            has_all_includes: errors.iter().all(|error| error.at.is_some() && !error.is_from_preprocessor),
            is_timeout: false,
            inputs,
        });
    }
    let mut models = Models::built_in();
    for text in &request.models {
        models.add(text).map_err(|mistake| Failure::new(format!("a model file has a mistake on {mistake}")))?;
    }
    let describe =
        |signatures| describe_files(unit, &Request { signatures, ..request.clone() }, &models, &wanted, &warnings);
    let other = request.both_ways.then(|| Box::new(describe(!request.signatures)));
    Ok(Extracted { inputs, is_included, other, ..describe(request.signatures) })
}

/// `wanted` are the files to report on, each with its canonical path.
fn describe_files(
    unit: &Unit,
    request: &Request,
    models: &Models,
    wanted: &[(File, PathBuf)],
    warnings: &[ClangDiagnostic],
) -> Extracted {
    let (command, mut warnings) = (&request.command, warnings.to_vec());
    let edited = if command.is_c() { Vec::new() } else { wanted.iter().map(|&(file, _)| file).collect() };
    let tree = Tree::new(unit, models, command, edited);
    let (refs, rechecks_references) = (request.refs && !request.only_moving, request.refs && request.only_moving);
    let eligibility = Eligibility::new(&tree, Options { refs, signatures: request.signatures, rechecks_references });
    let context = Context::new(&eligibility);
    if request.only_main_file {
        tree.left_out_of_draft().for_each(|definition| context.skip(Work::Definition(definition)));
    }
    if !request.only_main_file && !tolerates_dangling(&command.flags) {
        warnings.extend(dangling_references(&tree));
    }
    context.add_traits(tree.unread_traits());
    let (mut facts, mut bodies) = describe_all(&context, request);
    if request.signatures {
        eligibility.note_interface();
        eligibility.note_members();
    }
    facts.traits.extend(eligibility.traits.take());
    let mut notes = eligibility.notes.take();
    if !request.is_edited {
        let files = if request.only_main_file { &tree.wanted[..tree.wanted.len().min(1)] } else { &tree.wanted };
        facts.traits.extend(costs::review(&tree, files, request.signatures, &mut notes));
    }
    if !command.is_c() {
        notes.entry(wanted[0].0).or_default().outline = tree.outline();
    }
    if request.signatures {
        notes.entry(wanted[0].0).or_default().pins = Vec::from_iter(eligibility.pins.take().into_values());
    }
    let is_linked = !request.only_moving && !request.only_main_file;
    let files = Vec::from_iter(wanted.iter().map(|&(file, _)| file).filter(|_| is_linked));
    let mut dormant = tree.dormant_branches(&files);
    let file = |(file, path): &(File, PathBuf)| {
        let bodies: Vec<_> =
            bodies.extract_if(.., |(own, ..)| own == file).map(|(_, index, text)| (index, text)).collect();
        let here =
            warnings.iter().filter_map(|warning| Some((warning.at.filter(|at| at.file == *file)?.offset, warning)));
        ExtractedFile {
            path: path.clone(),
            fingerprint: fingerprint(unit.contents(*file)),

            bodies,
            warnings: here.map(|(offset, warning)| (offset, warning.option().into())).collect(),
            notes: notes.remove(file).unwrap_or_default(),
            dormant: dormant.remove(file).unwrap_or_default(),
        }
    };
    let files = wanted.iter().map(file).collect();
    let mut warning_counts = BTreeMap::<String, usize>::new();
    warnings.iter().for_each(|warning| *warning_counts.entry(warning.option().into()).or_default() += 1);
    Extracted { facts, files, warning_counts, ..Extracted::default() }
}

fn describe_all(context: &Context<'_>, request: &Request) -> (sysm_facts::Unit, Vec<(File, usize, BodyText)>) {
    let (mut functions, mut bodies) = (Vec::new(), Vec::new());
    let only_wanted = request.only_moving;
    let is_wanted =
        |definition: &&Cursor<'_>| definition.location().is_some_and(|at| context.tree.wanted.contains(&at.file));
    let definitions = context.tree.index.definitions.iter().filter(|definition| !only_wanted || is_wanted(definition));
    definitions.for_each(|&definition| context.request(Work::Definition(definition)));
    let polymorphic = context
        .tree
        .index
        .classes
        .iter()
        .filter(|class| !request.only_main_file || class.location().is_some_and(|at| at.file == context.tree.main_file))
        .map(|class| class.ty().remove_cvref())
        .filter(|&class| {
            !only_wanted
                && (context.types.is_polymorphic(class)
                    || context.tree.index.methods(class).iter().any(|it| it.is_virtual()))
        });
    polymorphic.for_each(|class| context.request(Work::Overrides(class)));
    while let Some(work) = context.next_work() {
        for described in describe(context, work) {
            bodies.extend(described.text.map(|(file, text)| (file, functions.len(), text)));
            functions.push(described.function);
        }
    }
    let types = context.type_table();
    (sysm_facts::Unit { functions, types, ..context.facts.take() }, bodies)
}
