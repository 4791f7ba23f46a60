//! `sysm profile` for C++: a recording of the program's allocations or instructions, joined with what `infer` finds in its text.

mod report;

use std::path::Path;

use report::CppReport;
use sysm_base::{AnyError, FileError, Metric};
use sysm_cpp::Cpp;
use sysm_cpp::profile::{ProfiledFiles, analyse, open_recording, record_allocations, record_instructions};
use sysm_cpp_profile::{ProfiledFile, SavedProfile, measure};
use sysm_workspace::on_new_line;

use super::args::{Args, ProfileFormat};
use super::error::ProfileError;
use crate::console::{self, Stream};
use crate::hosts::cpp::sources::cpp_paths;
use crate::hosts::flags::{Goal, InferFlags};
use crate::hosts::table::HOSTS;
use crate::outcome::Outcome;
use crate::paths::report_interrupted;
use crate::progress;
use crate::settings::Settings;

pub(super) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let paths = cpp_paths(&args.paths, settings)?;
    report_interrupted(paths.iter().map(|path| &**path));
    let (recording, ending) = match (&args.run, &args.recording) {
        (Some(command), _) if args.metric() == Some(Metric::Instructions) => record_instructions(command, &paths)?,
        (Some(command), _) => record_allocations(command)?,
        (None, file) => (open_recording(file.as_deref().ok_or(ProfileError::NothingToMeasure)?, &paths)?, None),
    };
    let counts_instructions = recording.counts_instructions();
    let metric = args.metric().unwrap_or(if counts_instructions { Metric::Instructions } else { Metric::Heap });
    if counts_instructions != (metric == Metric::Instructions) {
        return Err(ProfileError::OtherCost.into());
    }
    let program = recording.program();
    args.check_page(Some(&program.into()))?;
    if recording.lacks_debug_information() && !recording.has_lines_in(&paths) {
        return Err(ProfileError::NoDebugInformation(program.into()).into());
    }
    // The command may have made or removed files.
    let entries = args.paths.entries(settings, |path| HOSTS.is_source(path))?;
    let analyser = args.cpp.analyser(Goal::Infer(&InferFlags::default()), settings)?;
    let ProfiledFiles { files, failures, notes } =
        progress::show_during(&Cpp, |progress| analyse(&analyser, entries, progress))?;
    notes.iter().for_each(|note| console::note(note));
    let unanalysed = failures.iter().map(|FileError { path, error }| {
        format!("{} wasn't analysed, so its copies aren't listed: {error}", path.display())
    });
    let mut omissions = Vec::from_iter(unanalysed.chain(notes));
    let analysis_outcome = console::fail_each(failures);
    if files.is_empty() {
        return Err(ProfileError::NothingAnalysed.into());
    }
    let measurement = measure(&recording, &files, metric);
    if measurement.within.count() == 0 {
        let what = if counts_instructions {
            format!("No instruction of {program} was")
        } else {
            format!("No allocation of {program} was made")
        };
        let note = format!("{what} in the given files. Were they built into it, with -g?");
        console::note(&note);
        omissions.push(note);
    }
    let ending = ending.map(|how| format!("The command {how}. This is what was recorded until then."));
    let damage = recording.damage.as_ref().map(|why| format!("The recording ends early ({why})."));
    let outcome = if ending.is_some() || damage.is_some() { Outcome::Finding } else { Outcome::Done };
    let mut caveats = Vec::from_iter([ending, damage].into_iter().flatten());
    if measurement.within.count() > 0
        && let Some(name) = newer_than(Path::new(program), &files)
    {
        caveats.push(format!("{name} has changed since the program was built, so its lines may not match."));
    }
    // Standard error has had the omissions.
    let notes = [caveats.clone(), omissions].concat();
    let report = CppReport { program, measurement: &measurement, files: &files, caveats: &notes };
    Stream::Stdout.write(&match args.output_format {
        ProfileFormat::Full => report.text(Stream::Stdout.palette()),
        ProfileFormat::Json => {
            format!("{}\n", on_new_line(&SavedProfile::new(&measurement, &files, &notes)).trim_start())
        }
    });
    caveats.iter().for_each(|caveat| console::note(caveat));
    args.write_page(|| Ok(report.page()))?;
    Ok(outcome.worse(analysis_outcome))
}

/// The name of a file that was written after `program`, if that is on this machine.
fn newer_than<'f>(program: &Path, files: &'f [ProfiledFile]) -> Option<&'f str> {
    let written = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let built = written(program)?;
    files.iter().find(|file| written(&file.path) > Some(built)).map(|file| &*file.name)
}
