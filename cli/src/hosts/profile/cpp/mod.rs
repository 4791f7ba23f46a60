//! `sysm profile` for C++: a recording of the program's allocations, joined with what `infer` finds in its text.

mod report;

use std::path::Path;

use report::CppReport;
use sysm_base::host::Host;
use sysm_base::{AnyError, FileError};
use sysm_cpp::Cpp;
use sysm_cpp::profile::{ProfiledFiles, analyse, open_recording, record};
use sysm_cpp_profile::{ProfiledFile, SavedProfile, measure};
use sysm_workspace::on_new_line;
use sysm_workspace::read::check_size;

use super::args::{Args, ProfileFormat};
use super::error::ProfileError;
use crate::console::{self, Stream};
use crate::hosts::flags::{Goal, InferFlags};
use crate::hosts::table::HOSTS;
use crate::outcome::Outcome;
use crate::paths::report_interrupted;
use crate::progress;
use crate::settings::Settings;

pub(super) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let find = || args.paths.entries(settings, |path| HOSTS.is_source(path));
    let paths = Vec::from_iter(find()?.into_iter().map(|entry| entry.path));
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        check_size(missing).map_err(|error| FileError::new(missing, error))?;
    }
    if !paths.iter().any(|path| Cpp.owns(path)) {
        return Err(ProfileError::NoCpp.into());
    }
    report_interrupted(paths.iter().map(|path| &**path));
    let (recording, ending) = match (&args.run, &args.recording) {
        (Some(command), _) => record(command)?,
        (None, file) => (open_recording(file.as_deref().ok_or(ProfileError::NothingToMeasure)?)?, None),
    };
    let program = recording.program();
    args.check_page(Some(&program.into()))?;
    if recording.lacks_debug_information() && !recording.has_lines_in(&paths) {
        return Err(ProfileError::NoDebugInformation(program.into()).into());
    }
    // The command may have made or removed files.
    let (analyser, entries) = (args.cpp.analyser(Goal::Infer(&InferFlags::default()), settings)?, find()?);
    let ProfiledFiles { files, failures, notes } =
        progress::show_during(&Cpp, |progress| analyse(&analyser, entries, progress))?;
    notes.iter().for_each(|note| console::note(note));
    let analysis_outcome = console::fail_each(failures);
    if files.is_empty() {
        return Err(ProfileError::NothingAnalysed.into());
    }
    let measurement = measure(&recording, &files, sysm_base::Metric::Heap);
    if measurement.within.allocations == 0 {
        console::note(&format!(
            "No allocation of {program} was made in the given files. Were they built into it, with -g?"
        ));
    }
    let ending = ending.map(|how| format!("The command {how}. This is what was recorded until then."));
    let damage = recording.damage.as_ref().map(|why| format!("The recording ends early ({why})."));
    let outcome = if ending.is_some() || damage.is_some() { Outcome::Finding } else { Outcome::Done };
    let mut caveats = Vec::from_iter([ending, damage].into_iter().flatten());
    if measurement.within.allocations > 0
        && let Some(name) = newer_than(Path::new(program), &files)
    {
        caveats.push(format!("{name} has changed since the program was built, so its lines may not match."));
    }
    let report = CppReport { program, measurement: &measurement, files: &files, caveats: &caveats };
    Stream::Stdout.write(&match args.output_format {
        ProfileFormat::Full => report.text(Stream::Stdout.palette()),
        ProfileFormat::Json => {
            format!("{}\n", on_new_line(&SavedProfile::new(&measurement, &files, &caveats)).trim_start())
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
