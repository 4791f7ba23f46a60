//! Shows one batch of cases to sysm, and to the judge.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::function::{Variant, project_of};
use crate::judge::{self, Outcomes};
use crate::recipe::Recipe;
use crate::report::{Fault, Report};
use crate::{Hunt, project};

pub const UNEDITED: [Variant; 2] = [Variant::FORBIDDEN, Variant::TWIN];

pub fn run(hunt: &Hunt, recipes: &[Recipe], is_forced: bool, folder: &Path) -> io::Result<Report> {
    let mut report = Report::default();
    let edited_folder = folder.join("edited");
    if !is_forced {
        infer(hunt, recipes, &edited_folder, &mut report)?;
        return Ok(report);
    }
    let (edited, forced) = rayon::join(
        || {
            infer(hunt, recipes, &edited_folder, &mut report)?;
            judge::run(&edited_folder, hunt.compiler(), hunt.stdlib)
        },
        || run_forced(hunt, recipes, &folder.join("forced")),
    );
    let (forced, edited) = (forced?, edited?);
    for recipe in recipes {
        check_generator(recipe, &forced, &mut report)?;
        if let Ok(edited) = &edited {
            check_edited(recipe, &forced, edited, &mut report)?;
        }
    }
    if let Err(complaints) = edited {
        report.add_batch_fault(Fault::EditsDoNotCompile, recipes, &complaints);
    }
    Ok(report)
}

/// Has sysm edit the cases in `folder`, and sees which sites changed.
fn infer(hunt: &Hunt, recipes: &[Recipe], folder: &Path, report: &mut Report) -> io::Result<()> {
    project_of(recipes, &UNEDITED).write(folder)?;
    let before = project::read_sites(folder)?;
    if let Some(complaints) = run_sysm(hunt, "--refs", folder)? {
        report.add_batch_fault(Fault::SysmFailed, recipes, &complaints);
    }
    let after = project::read_sites(folder)?;
    for recipe in recipes {
        let edit = |variant: Variant| {
            let name = variant.name(recipe);
            let line = after.get(&name).ok_or_else(|| io::Error::other(format!("sysm removed the site of {name}")))?;
            io::Result::Ok((*line != before[&name]).then_some(line))
        };
        if let Some(line) = edit(Variant::FORBIDDEN)? {
            report.add_fault(Fault::WrongEdit, recipe, Variant::FORBIDDEN, &format!("sysm wrote: {line}"));
        }
        report.add_twin(recipe, edit(Variant::TWIN)?.is_some());
    }
    Ok(())
}

/// Runs `infer --write` with `flag`, and gives sysm's complaints if it fails.
pub fn run_sysm(hunt: &Hunt, flag: &str, folder: &Path) -> io::Result<Option<String>> {
    let mut sysm = Command::new(std::path::absolute(&hunt.sysm)?);
    sysm.args(["infer", flag, "--write", "--output-format=concise", "src", "--"]).args(judge::flags(hunt.stdlib));
    let ran = judge::output_of(sysm.current_dir(folder))?;
    let said = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
    let complaints: Vec<_> = said.lines().filter(|line| !line.contains("hint[")).take(20).collect();
    Ok((!ran.status.success()).then(|| format!("{}\n{}", ran.status, complaints.join("\n"))))
}

fn run_forced(hunt: &Hunt, recipes: &[Recipe], folder: &Path) -> io::Result<Outcomes> {
    project_of(recipes, &[UNEDITED, UNEDITED.map(Variant::forced)].concat()).write(folder)?;
    judge::run(folder, hunt.compiler(), hunt.stdlib)?.map_err(|complaints| {
        io::Error::other(format!("the cases in {} don't compile:\n{complaints}", folder.display()))
    })
}

fn check_generator(recipe: &Recipe, outcomes: &Outcomes, report: &mut Report) -> io::Result<()> {
    for variant in UNEDITED {
        let unedited = outcomes.of(&variant.name(recipe))?;
        let forced = outcomes.of(&variant.forced().name(recipe))?;
        if !unedited.is_clean {
            report.add_fault(Fault::NotClean, recipe, variant, &unedited.output);
        } else if variant.is_twin && forced != unedited {
            report.add_fault(Fault::UnsafeTwin, recipe, variant.forced(), &forced.output);
        } else if !variant.is_twin && forced == unedited {
            report.add_fault(Fault::HarmlessEdit, recipe, variant.forced(), &forced.output);
        }
    }
    report.forced += 1;
    Ok(())
}

/// sysm also edits carriers and routes, and only a run can judge those edits.
fn check_edited(recipe: &Recipe, unedited: &Outcomes, edited: &Outcomes, report: &mut Report) -> io::Result<()> {
    for variant in UNEDITED {
        let name = variant.name(recipe);
        let (before, after) = (unedited.of(&name)?, edited.of(&name)?);
        if before.is_clean && before != after {
            report.add_fault(Fault::ChangedBehaviour, recipe, variant, &after.output);
        }
    }
    Ok(())
}
