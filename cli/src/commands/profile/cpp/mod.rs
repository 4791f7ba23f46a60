//! `sysm profile` for C++: a recording of the program's allocations, joined with what `infer` finds in its text.

mod record;
mod report;

use std::path::Path;

use report::Report;
use sysm_cpp_profile::{Mode, ProfiledFile, SavedProfile, measure};
use sysm_cpp_project::Task;

use super::args::{Args, Format};
use crate::console::{self, Stream};
use crate::cpp::{Analysed, EditArgs, Plan};
use crate::files::paths::{Entry, Languages};
use crate::files::{input, is_cpp, journal};
use crate::outcome::{Outcome, Reason};
use crate::output::render::json::on_new_line;
use crate::settings::Settings;

pub(super) fn run(args: &Args, settings: &Settings) -> Result<Outcome, Reason> {
    let paths = Vec::from_iter(args.paths.entries(Languages::All, settings)?.map(|entry| entry.path));
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        input::check_size(missing).map_err(|reason| format!("{}: {reason}", missing.display()))?;
    }
    if !paths.iter().any(|path| is_cpp(path)) {
        return Err("--run and --recording measure C++, and the given paths have none".into());
    }
    journal::report(paths.iter().map(|path| &**path));
    let (recording, ending) = match (&args.run, &args.recording) {
        (Some(command), _) => record::run(command)?,
        (None, file) => (record::open(file.as_deref().ok_or("there is nothing to measure")?)?, None),
    };
    let program = recording.program();
    args.check_page(Some(&program.into()))?;
    if recording.lacks_debug_information() && !recording.has_lines_in(&paths) {
        return Err(format!(
            "{program} has no debug information; build it with -g. If it is a shell or a wrapper, run the program itself"
        ));
    }
    let (files, analysis_outcome) = analyse(args, settings)?;
    let measurement = measure(&recording, &files);
    if measurement.within.allocations == 0 {
        console::note(&format!(
            "No allocation of {program} was made in the given files. Were they built into it, with -g?"
        ));
    }
    let damage = recording.damage.as_ref().map(|why| format!("The recording ends early ({why})."));
    let outcome = if ending.is_some() || damage.is_some() { Outcome::Finding } else { Outcome::Done };
    let mut caveats = Vec::from_iter([ending, damage].into_iter().flatten());
    if measurement.within.allocations > 0
        && let Some(name) = newer_than(Path::new(program), &files)
    {
        caveats.push(format!("{name} has changed since the program was built, so its lines may not match."));
    }
    let report = Report { program, measurement: &measurement, files: &files, caveats: &caveats };
    Stream::Stdout.write(&match args.output_format {
        Format::Full => report.text(Stream::Stdout.palette()),
        Format::Json => format!("{}\n", on_new_line(&SavedProfile::new(&measurement, &files, &caveats)).trim_start()),
    });
    caveats.iter().for_each(|caveat| console::note(caveat));
    Ok(args.write_page(outcome.worse(analysis_outcome), || Ok(report.page())))
}

/// What each mode of `infer` finds in each file. One that can't be analysed is reported and left out.
fn analyse(args: &Args, settings: &Settings) -> Result<(Vec<ProfiledFile>, Outcome), Reason> {
    let in_mode = |mode: Mode| -> Result<(Analysed, Vec<Entry>), Reason> {
        let task = if mode == Mode::Signatures { Task::Profile } else { Task::Infer };
        let mut survey = args.cpp.survey(task, settings)?;
        EditArgs::default().apply(settings, &mut survey.options)?;
        survey.options.refs = mode != Mode::Moves;
        survey.options.signatures = mode == Mode::Signatures;
        let mut entries = args.paths.entries(Languages::All, settings)?.collect();
        let analysed = Plan { args: &args.cpp, settings, survey }.analyse_quietly(&mut entries)?;
        Ok((analysed, entries))
    };
    let (moves, _) = in_mode(Mode::Moves)?;
    let (refs, _) = in_mode(Mode::Refs)?;
    let (signatures, entries) = in_mode(Mode::Signatures)?;
    signatures.notes.iter().for_each(|note| console::note(note));
    let open = |Entry { path, problem, .. }: &Entry| {
        if let Some(reason) = problem {
            return Err(reason.clone());
        }
        let bytes = input::read(path)?;
        Ok(ProfiledFile {
            path: path.canonicalize().map_err(input::unreadable)?,
            name: path.display().to_string(),
            moves: moves.open(path, &bytes)?,
            refs: refs.open(path, &bytes)?,
            signatures: signatures.open(path, &bytes)?,
        })
    };
    let mut files = Vec::new();
    let mut failures = signatures.failures.clone();
    for entry in entries.iter().filter(|entry| is_cpp(&entry.path) || entry.problem.is_some()) {
        match open(entry) {
            Ok(file) => files.push(file),
            Err(reason) => failures.push((entry.path.clone(), reason)),
        }
    }
    let mut outcome = Outcome::Done;
    for (path, reason) in failures {
        outcome = console::fail(format!("{}: {reason}", path.display()));
    }
    if files.is_empty() {
        return Err("none of the given files could be analysed".into());
    }
    Ok((files, outcome))
}

/// The name of a file that was written after `program`, if that is on this machine.
fn newer_than<'f>(program: &Path, files: &'f [ProfiledFile]) -> Option<&'f str> {
    let written = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let built = written(program)?;
    files.iter().find(|file| written(&file.path) > Some(built)).map(|file| &*file.name)
}
