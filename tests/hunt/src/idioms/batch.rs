//! Shows one batch of cases to sysm, and runs them before and after.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use super::case::{Case, prelude, project_of};
use super::report::IdiomReport;
use crate::batch::{UNEDITED, run_sysm};
use crate::function::Variant;
use crate::judge::{self, Outcomes};
use crate::project::{File, SITE_MARK};
use crate::{Fault, Hunt};

/// The lines that each function's edit would change.
type Sites = HashMap<String, Vec<String>>;

pub fn run(hunt: &Hunt, numbers: &[u64], is_forced: bool, folder: &Path) -> io::Result<IdiomReport> {
    let (apart, together): (Vec<_>, Vec<_>) =
        numbers.iter().map(|&number| Case::new(hunt.seed, number)).partition(Case::holds_back_others);
    let mut report = IdiomReport::default();
    for (cases, folder) in [(together, folder.to_owned()), (apart, folder.join("apart"))] {
        if !cases.is_empty() {
            report = report.merge(run_project(hunt, &cases, is_forced, &folder)?);
        }
    }
    Ok(report)
}

fn run_project(hunt: &Hunt, cases: &[Case], is_forced: bool, folder: &Path) -> io::Result<IdiomReport> {
    let mut report = IdiomReport::default();
    let edited_folder = folder.join("edited");
    let (edited, unedited) = rayon::join(
        || {
            let sites = infer(hunt, cases, &edited_folder, &mut report)?;
            io::Result::Ok((sites, judge::run(&edited_folder, hunt.compiler(), hunt.stdlib)?))
        },
        || run_unedited(hunt, cases, is_forced, &folder.join("forced")),
    );
    let (unedited, (sites, edited)) = (unedited?, edited?);
    for case in cases {
        for variant in UNEDITED {
            let name = case.name(variant);
            let before = unedited.of(&name)?;
            if !before.is_clean {
                report.add_fault(Fault::NotClean, case, variant, &before.output);
                continue;
            }
            if is_forced {
                check_forced(case, variant, &unedited, &mut report)?;
            }
            if let Ok(edited) = &edited
                && edited.of(&name)? != before
            {
                let lines = sites.get(&name).map(|lines| lines.join("\n")).unwrap_or_default();
                let detail = format!("sysm left:\n{lines}\n{}", edited.of(&name)?.output);
                report.add_fault(Fault::WrongEdit, case, variant, &detail);
            }
        }
    }
    report.forced = if is_forced { cases.len() } else { 0 };
    if let Err(complaints) = edited {
        report.add_batch_fault(Fault::EditsDoNotCompile, cases, &complaints);
    }
    Ok(report)
}

/// Has sysm edit the cases in `folder`, and gives the sites as it left them.
fn infer(hunt: &Hunt, cases: &[Case], folder: &Path, report: &mut IdiomReport) -> io::Result<Sites> {
    project_of(cases, &UNEDITED).write_with(folder, prelude)?;
    let before = read_sites(folder)?;
    if let Some(complaints) = run_sysm(hunt, "--signatures", folder)? {
        report.add_batch_fault(Fault::SysmFailed, cases, &complaints);
    }
    let after = read_sites(folder)?;
    for case in cases {
        let name = case.name(Variant::TWIN);
        let lines = after.get(&name).ok_or_else(|| io::Error::other(format!("sysm removed the site of {name}")))?;
        let has_move = lines.iter().any(|line| line.contains("move"));
        report.add_safe_form(case, *lines != before[&name] && (has_move || !case.is_move()));
    }
    Ok(after)
}

fn read_sites(folder: &Path) -> io::Result<Sites> {
    let mut sites = Sites::new();
    for file in [File::OtherHeader, File::OtherUnit, File::Cases] {
        let text = fs::read_to_string(folder.join(file.path()))?;
        for (code, function) in text.lines().filter_map(|line| line.split_once(SITE_MARK)) {
            sites.entry(function.to_owned()).or_default().push(code.trim().to_owned());
        }
    }
    Ok(sites)
}

fn run_unedited(hunt: &Hunt, cases: &[Case], is_forced: bool, folder: &Path) -> io::Result<Outcomes> {
    let mut variants = UNEDITED.to_vec();
    if is_forced {
        variants.extend(UNEDITED.map(Variant::forced));
    }
    project_of(cases, &variants).write_with(folder, prelude)?;
    judge::run(folder, hunt.compiler(), hunt.stdlib)?.map_err(|complaints| {
        io::Error::other(format!("the cases in {} don't compile:\n{complaints}", folder.display()))
    })
}

fn check_forced(case: &Case, variant: Variant, outcomes: &Outcomes, report: &mut IdiomReport) -> io::Result<()> {
    let forced = outcomes.of(&case.name(variant.forced()))?;
    if (forced == outcomes.of(&case.name(variant))?) != variant.is_twin {
        let fault = if variant.is_twin { Fault::UnsafeTwin } else { Fault::HarmlessEdit };
        report.add_fault(fault, case, variant.forced(), &forced.output);
    }
    Ok(())
}
